"""The value of an expression that only spells out data. Nothing of the user's is called."""

from __future__ import annotations

import ast
import collections
import contextlib
import datetime
import decimal
import fractions
import math
import operator
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .syntax import Node, dotted, last_name
from .values import Encoder, Unrepresentable

Scope = dict[str, Any]

MAX_SIZE, MAX_LENGTH = 2000, 200
MATCHERS = [
    "compile",
    "match",
    "fullmatch",
    "search",
    "findall",
    "finditer",
    "split",
    "sub",
    "subn",
]
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.BitOr: operator.or_,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
}
TYPES: tuple[Any, ...] = (
    int,
    float,
    complex,
    str,
    bool,
    list,
    tuple,
    set,
    frozenset,
    dict,
    range,
    sorted,
    len,
)
TYPES += (decimal.Decimal, fractions.Fraction, collections.OrderedDict, collections.deque)
TYPES += (datetime.date, datetime.datetime, datetime.time, datetime.timedelta, datetime.timezone)
MAKERS = {maker.__name__: maker for maker in TYPES}
MAKERS["param"] = lambda *values, **_marks: values[0] if len(values) == 1 else values
CONSTANTS = {"math." + name: getattr(math, name) for name in ("inf", "nan", "pi", "e")}
CONSTANTS.update({"sys.maxsize": sys.maxsize, "timezone.utc": datetime.timezone.utc})
COLLECTIONS = {ast.List: list, ast.Tuple: tuple, ast.Set: set}


class Unknown(Exception):
    pass


class New(types.SimpleNamespace):
    """A call of a class: `name`, `args` and `kwargs`."""


class WithClasses(Encoder):
    def instance(self, value: Any) -> Any:
        if not isinstance(value, New):
            return super().instance(value)
        kwargs = {name: self.value(item) for name, item in value.kwargs.items()}
        return {"$": "new", "class": value.name, "args": self.value(value.args), "kwargs": kwargs}


def encoded(value: Any) -> Any:
    try:
        return WithClasses().value(value)
    except Unrepresentable:
        raise Unknown() from None


def small(value: Any) -> Any:
    size = value.bit_length() if isinstance(value, int) else operator.length_hint(value)
    if size > MAX_SIZE:
        raise Unknown()
    return value


def arithmetic(kind: type, left: Any, right: Any) -> Any:
    if kind in (ast.Pow, ast.LShift) and abs(right) > MAX_SIZE:
        raise Unknown()
    for items, times in ((left, right), (right, left)):
        if kind is ast.Mult and hasattr(items, "__len__") and len(items) * times > MAX_SIZE:
            raise Unknown()
    return OPERATORS[kind](left, right)


def items_of(nodes: list[Node], scope: Scope) -> list[Any]:
    spread = [(isinstance(node, ast.Starred), node) for node in nodes]
    lists = [
        evaluate(node.value, scope) if many else [evaluate(node, scope)] for many, node in spread
    ]
    return [item for items in lists for item in items]


def table_of(pairs: Iterable[tuple[Node, Node]], scope: Scope) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    for key, node in pairs:
        value = evaluate(node, scope)
        found.update(value if key is None else {evaluate(key, scope): value})
    return found


def arguments_of(call: Node, scope: Scope) -> tuple[list[Any], dict[Any, Any]]:
    named = [(word.arg and ast.Constant(word.arg), word.value) for word in call.keywords]
    return items_of(call.args, scope), table_of(named, scope)


def made(node: Node, scope: Scope) -> Any:
    name = dotted(node.func).split(".")[-1]
    if name == "param":
        return MAKERS[name](*items_of(node.args, scope))
    args, kwargs = arguments_of(node, scope)
    if name in MAKERS:
        # An exponent in a string can ask for a number of any size.
        if name in ("Fraction", "int") and any(
            type(a) in (str, decimal.Decimal) and "e" in str(a).lower() for a in args
        ):
            raise Unknown()
        return MAKERS[name](*args, **kwargs)
    if not name[:1].isupper():
        raise Unknown()
    return New(name=name, args=args, kwargs=kwargs)


def value_of(node: Node, scope: Scope) -> Any:
    kind, name = type(node), dotted(node)
    if kind is ast.Constant:
        return node.value
    if name:
        return scope[name] if name in scope else CONSTANTS[".".join(name.split(".")[-2:])]
    if kind in COLLECTIONS:
        return COLLECTIONS[kind](items_of(node.elts, scope))
    if kind is ast.Dict:
        return table_of(zip(node.keys, node.values), scope)
    if kind is ast.UnaryOp:
        return OPERATORS[type(node.op)](evaluate(node.operand, scope))
    if kind is ast.BinOp:
        return arithmetic(type(node.op), evaluate(node.left, scope), evaluate(node.right, scope))
    if kind is ast.Subscript:
        return evaluate(node.value, scope)[evaluate(node.slice, scope)]
    if kind is ast.Call:
        return made(node, scope)
    raise Unknown()


def evaluate(node: Node, scope: Scope) -> Any:
    try:
        return small(value_of(node, scope))
    except Exception:  # noqa: BLE001 (the user's code may raise anything)
        raise Unknown() from None


def literals_in(node: Node) -> Iterator[Any]:
    """The numbers and short strings that code spells out or computes from those, without its prose."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, (ast.Constant, ast.BinOp, ast.UnaryOp)):
        with contextlib.suppress(Unknown):
            value = evaluate(node, {})
            if is_literal(value):
                yield encoded(value)
    for child in ast.iter_child_nodes(node):
        if child is not getattr(node, "annotation", None):
            yield from literals_in(child)


def is_literal(value: Any) -> bool:
    if type(value) in (str, bytes):
        return len(value) <= MAX_LENGTH
    return type(value) is float or (type(value) is int and value.bit_length() < MAX_SIZE)


def patterns_in(node: Node) -> Iterator[str]:
    for call in ast.walk(node):
        if isinstance(call, ast.Call) and call.args and last_name(call.func) in MATCHERS:
            text = getattr(call.args[0], "value", None)
            if isinstance(text, str) and dotted(call.func).startswith(("re.", "regex.")):
                yield text
