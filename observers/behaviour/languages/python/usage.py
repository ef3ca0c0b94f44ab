"""What a parameter with no useful hint has to be, from what its function does with it."""

from __future__ import annotations

import ast
import datetime
import decimal
import functools
import pathlib
import random
import re
import sys
from typing import Any

from .hints import ANY, Shape, answering, shape, stand_in
from .own import TESTS, own_path, type_of
from .syntax import Node, dotted, last_name

DATA = (str, bytes, int, float, list, dict, set, datetime.datetime, datetime.timedelta)
DATA += (decimal.Decimal, re.Pattern)  # type: ignore[assignment]
# Where one of these is used as a generator, a decorator has made that from the caller's number.
SEEDS = ("seed", "random_state")
STREAM = {"read", "readline", "readlines", "write", "writelines", "flush", "seek", "close"}
ARRAY = {
    "shape",
    "dtype",
    "ndim",
    "size",
    "T",
    "sum",
    "mean",
    "std",
    "min",
    "max",
    "astype",
    "reshape",
}


def own_classes() -> list[Any]:
    """Those that are loaded, in an order that both sides share."""
    return classes_among(len(sys.modules))


@functools.lru_cache(1)
def classes_among(_modules: int) -> list[Any]:
    found = {
        kind
        for module in list(sys.modules.values())
        if own_path(getattr(module, "__dict__", {}).get("__file__"))
        for kind in vars(module).values()
        if isinstance(kind, type)
        and type_of(kind)
        and not TESTS.search(type_of(kind).split(":")[0])
    }
    return sorted(found, key=lambda kind: (len(kind.__mro__), type_of(kind)))


@functools.cache
def members_of(kind: Any) -> set[str]:
    """With the names that its constructors use, which are its fields among others."""
    codes = [getattr(vars(base).get("__init__"), "__code__", None) for base in kind.__mro__]
    return {*dir(kind), *(name for code in codes if code for name in code.co_names)}


@functools.cache
def nodes_in(scope: Node) -> list[Node]:
    kinds = (
        ast.Name,
        ast.Attribute,
        ast.Call,
        ast.Await,
        ast.Assign,
        ast.If,
        ast.IfExp,
        ast.comprehension,
    )
    return [it for it in ast.walk(scope) if isinstance(it, kinds)]


def conditions_of(node: Node) -> list[Node]:
    tests = [*getattr(node, "ifs", []), getattr(node, "test", None)]
    return [getattr(it, "operand", it) for it in tests]


def with_tested_types(used: Shape, name: str, function: Node, path: str) -> Shape:
    """A function that asks what its parameter is has a use for other types than `used`."""
    others: list[Shape] = []
    for it in nodes_in(function):
        if not isinstance(it, ast.Call) or not it.args or dotted(it.args[0]) != name:
            continue
        if dotted(it.func) == "callable":
            others += [{"kind": "int"}, {"kind": "string"}]
        elif dotted(it.func) == "isinstance":
            others += [shape(kind, path) for kind in getattr(it.args[-1], "elts", it.args[-1:])]
    others = [it for it in others if it != ANY]
    return {"kind": "union", "of": [used, *others]} if others else used


def implied(name: str, function: Node, scope: Node, path: str, only_calls: bool) -> Shape | None:
    """`scope` is where a constructor's parameter goes on being used, as a field.

    With `only_calls`, the one answer is a stand-in, for a value whose methods are all that is used.
    """
    stored = {
        dotted(it.targets[0])
        for it in nodes_in(function)
        if isinstance(it, ast.Assign) and dotted(it.value) == name
    }
    nodes = [(it, {name}) for it in nodes_in(function)] + [
        (it, stored) for it in (nodes_in(scope) if stored else ())
    ]
    uses = [
        it for it, names in nodes if isinstance(it, ast.Attribute) and dotted(it.value) in names
    ]
    calls = {it.func: it for it, _ in nodes if isinstance(it, ast.Call)}
    awaited = {it.value for it, _ in nodes if isinstance(it, ast.Await)}

    tested = {it for node in nodes_in(function) for it in conditions_of(node)}

    def called(callee: Node) -> Shape:
        gives = {"kind": "bool"} if calls[callee] in tested else ANY
        return stand_in(gives, path, **({"async": True} if calls[callee] in awaited else {}))

    direct = [it for it, names in nodes if it in calls and dotted(it) in names]
    if direct:
        return called(direct[0])
    wanted = {last_name(it) for it in uses}
    if not wanted or only_calls and not all(it in calls for it in uses):
        return None
    if not only_calls:
        if any(wanted <= set(dir(kind)) for kind in DATA):
            return None
        if name in SEEDS and wanted <= set(dir(random.Random)):
            return {"kind": "int"}
        kinds = [it for it in own_classes() if wanted <= members_of(it) and it.__name__[0] != "_"]
        if kinds and not wanted <= STREAM:
            return {
                "kind": "union",
                "of": [{"kind": "instance", "type": type_of(it)} for it in kinds[:2]],
            }
        if wanted <= STREAM or wanted <= ARRAY and "numpy" in sys.modules:
            return {
                "kind": "instance",
                "type": "io.StringIO" if wanted <= STREAM else "numpy.array",
            }
        if wanted <= set(dir(pathlib.Path)) - {"name"}:
            return {"kind": "path"}
    return answering({last_name(it): called(it) if it in calls else ANY for it in uses})
