"""The value of an expression that only spells out data. Nothing of the user's is called."""
import ast
import collections
import datetime
import decimal
import fractions
import math
import operator
import sys
import types

from .values import Encoder, Unrepresentable

MAX_SIZE = 2000
OPERATORS = {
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
MAKERS = (int, float, complex, str, bool, list, tuple, set, frozenset, dict, range, sorted, len)
MAKERS += (decimal.Decimal, fractions.Fraction, collections.OrderedDict, collections.deque)
MAKERS += (datetime.date, datetime.datetime, datetime.time, datetime.timedelta, datetime.timezone)
MAKERS = {maker.__name__: maker for maker in MAKERS}
MAKERS["param"] = lambda *values, **_marks: values[0] if len(values) == 1 else values
CONSTANTS = {"math." + name: getattr(math, name) for name in ("inf", "nan", "pi", "e")}
CONSTANTS.update({"sys.maxsize": sys.maxsize, "timezone.utc": datetime.timezone.utc})
COLLECTIONS = {ast.List: list, ast.Tuple: tuple, ast.Set: set}


class Unknown(Exception):
    pass


class New(types.SimpleNamespace):
    """A call of a class: `name`, `args` and `kwargs`."""


class WithClasses(Encoder):
    def instance(self, value):
        if not isinstance(value, New):
            return super().instance(value)
        kwargs = {name: self.value(item) for name, item in value.kwargs.items()}
        return {"$": "new", "class": value.name, "args": self.value(value.args), "kwargs": kwargs}


def encoded(value):
    try:
        return WithClasses(False).value(value)
    except Unrepresentable:
        raise Unknown() from None


def dotted(node):
    if isinstance(node, ast.Attribute):
        owner = dotted(node.value)
        return owner and owner + "." + node.attr
    return node.id if isinstance(node, ast.Name) else None


def small(value):
    size = value.bit_length() if isinstance(value, int) else operator.length_hint(value)
    if size > MAX_SIZE:
        raise Unknown()
    return value


def arithmetic(kind, left, right):
    if kind in (ast.Pow, ast.LShift) and abs(right) > MAX_SIZE:
        raise Unknown()
    for items, times in ((left, right), (right, left)):
        if kind is ast.Mult and hasattr(items, "__len__") and len(items) * times > MAX_SIZE:
            raise Unknown()
    return OPERATORS[kind](left, right)


def items_of(nodes, scope):
    spread = [(isinstance(node, ast.Starred), node) for node in nodes]
    lists = [evaluate(node.value, scope) if many else [evaluate(node, scope)] for many, node in spread]
    return [item for items in lists for item in items]


def table_of(pairs, scope):
    found = {}
    for key, node in pairs:
        value = evaluate(node, scope)
        found.update(value if key is None else {evaluate(key, scope): value})
    return found


def arguments_of(call, scope):
    named = [(word.arg and ast.Constant(word.arg), word.value) for word in call.keywords]
    return items_of(call.args, scope), table_of(named, scope)


def made(node, scope):
    name = (dotted(node.func) or "").split(".")[-1]
    if name == "param":
        return MAKERS[name](*items_of(node.args, scope))
    args, kwargs = arguments_of(node, scope)
    if name in MAKERS:
        # An exponent in a string can ask for a number of any size.
        if name in ("Fraction", "int") and any(type(a) in (str, decimal.Decimal) and "e" in str(a).lower() for a in args):
            raise Unknown()
        return MAKERS[name](*args, **kwargs)
    if not name[:1].isupper():
        raise Unknown()
    return New(name=name, args=args, kwargs=kwargs)


def value_of(node, scope):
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


def evaluate(node, scope):
    try:
        return small(value_of(node, scope))
    except Exception:
        raise Unknown() from None
