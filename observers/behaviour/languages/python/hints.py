"""Turns type hints into shapes. It reads their source, since many never exist at run time."""

from __future__ import annotations

import ast
import builtins
import functools
import os
import sys
from collections.abc import Iterator
from typing import Any

from .own import own_path
from .syntax import FUNCTIONS, Node, last_name, parse
from .values import encode

Shape = dict[str, Any]

ANY: Shape = {"kind": "any"}
PLAIN = {
    name: kind
    for kind, names in {
        "any": "Any object Hashable",
        "bool": "bool",
        "int": "int SupportsInt SupportsIndex Integral",
        "float": "float SupportsFloat Real Number",
        "string": "str AnyStr Text LiteralString",
        "bytes": "bytes bytearray",
        "decimal": "Decimal",
        "fraction": "Fraction",
        "regex": "Pattern",
        "path": "Path PathLike",
        **{kind: kind for kind in ("complex", "date", "datetime", "time", "timedelta")},
    }.items()
    for name in names.split()
}
COLLECTIONS = {
    **dict.fromkeys(["list", "sequence", "mutablesequence", "iterable", "collection"], "list"),
    **dict.fromkeys(["set", "abstractset", "mutableset"], "set"),
    "frozenset": "frozenset",
}
EVERYDAY = {
    name: maker
    for maker, names in {
        "io.StringIO": "StringIO TextIO IO TextIOBase",
        "io.BytesIO": "BytesIO BinaryIO",
        "numpy.array": "ndarray NDArray ArrayLike",
        "pandas.Series": "Series",
        "pandas.DataFrame": "DataFrame",
    }.items()
    for name in names.split()
}
WRAPPERS = ("Annotated", "Final", "Required", "NotRequired", "ReadOnly")


def statements(body: list[Node]) -> Iterator[Node]:
    """Those at the top level, and inside its `if` and `try`."""
    for node in body:
        yield node
        if isinstance(node, (ast.If, ast.Try)):
            yield from statements(node.body + node.orelse)


def imported_file(node: ast.ImportFrom, path: str) -> str | None:
    folders = [os.path.normpath(os.path.join(path, *[".."] * node.level))]
    for folder in folders if node.level else sys.path:
        stem = os.path.join(folder, *(node.module or "").split("."))
        for file in (stem + ".py", os.path.join(stem, "__init__.py")):
            if os.path.isfile(file) and own_path(file):
                return file
    return None


@functools.cache
def definition(name: str, path: str, hops: int = 4) -> tuple[Node, str]:
    """What `name` stands for in a file, and the file that says so."""
    for node in statements(parse(path).body):
        if isinstance(node, ast.ClassDef) and node.name == name:
            return node, path
        targets = getattr(node, "targets", [getattr(node, "target", getattr(node, "name", None))])
        if any(getattr(target, "id", None) == name for target in targets):
            return getattr(node, "value", None), path
        for alias in node.names if isinstance(node, ast.ImportFrom) and hops else ():
            if (alias.asname or alias.name) == name:
                file = imported_file(node, path)
                return definition(alias.name, file, hops - 1) if file else (None, path)
    return None, path


def type_name(node: Node) -> str:
    return last_name(node.value if isinstance(node, ast.Subscript) else node)


@functools.cache
def handled_in(path: str) -> list[str]:
    handled = [it.type for it in ast.walk(parse(path)) if isinstance(it, ast.ExceptHandler)]
    names = [last_name(it) for each in handled for it in getattr(each, "elts", [each])]
    return [
        name for name in dict.fromkeys(names) if issubclass(getattr(builtins, name, int), Exception)
    ]


def stand_in(returns: Shape, path: str, **more: Any) -> Shape:
    """It may raise what the file handles."""
    return {"kind": "function", "returns": returns, "throws": handled_in(path)[:3], **more}


def answering(fields: dict[str, Shape]) -> Shape:
    """An object that stands in for any that has these members."""
    members = [{"name": name, "shape": it, "optional": False} for name, it in fields.items()]
    return {"kind": "record", "class": "SimpleNamespace", "fields": members}


def interface_of(node: Node, path: str, inside: tuple[str, ...]) -> Shape:
    fields = {}
    for item in node.body:
        if isinstance(item, ast.AnnAssign):
            fields[type_name(item.target)] = shape(item.annotation, path, inside)
        elif isinstance(item, FUNCTIONS) and (item.name[0] != "_" or item.name == "__call__"):
            gives, names = shape(item.returns, path, inside), [it.arg for it in item.args.args[1:]]
            later = {"async": True} if isinstance(item, ast.AsyncFunctionDef) else {}
            is_getter = "property" in map(last_name, item.decorator_list)
            fields[item.name] = gives if is_getter else stand_in(gives, path, names=names, **later)
    return fields.get("__call__") or answering(fields)


def class_shape(node: Node, path: str, inside: tuple[str, ...]) -> Shape:
    bases = [type_name(base) for base in node.bases]
    if any(base.endswith(("Enum", "Flag")) for base in bases):
        names = [type_name(item.targets[0]) for item in node.body if isinstance(item, ast.Assign)]
        kind = {"$": "object", "class": node.name, "enum": True}
        members = [{**kind, "v": {"name": name}} for name in names]
        return {"kind": "literal", "values": members} if members else ANY
    if "Protocol" in bases:
        return interface_of(node, path, inside)
    if "TypedDict" in bases:
        partial = any(getattr(word.value, "value", True) is False for word in node.keywords)
        fields = [
            {
                "name": type_name(item.target),
                "shape": shape(item.annotation, path, inside),
                "optional": partial or type_name(item.annotation) == "NotRequired",
            }
            for item in node.body
            if isinstance(item, ast.AnnAssign)
        ]
        return {"kind": "record", "fields": fields}
    instance = {"kind": "instance", "type": f"{own_path(path)}:{node.name}"}
    is_abstract = "ABC" in bases or node.keywords
    return {**instance, "otherwise": interface_of(node, path, inside)} if is_abstract else instance


def literal(node: Node) -> Shape:
    try:
        return {"kind": "literal", "values": [encode(ast.literal_eval(node))]}
    except ValueError:
        return ANY


def union(shapes: list[Shape]) -> Shape:
    flat = [one for each in shapes for one in (each["of"] if each["kind"] == "union" else [each])]
    if all(each["kind"] == "literal" for each in flat):
        return {"kind": "literal", "values": [value for each in flat for value in each["values"]]}
    return {"kind": "union", "of": flat}


def shape(node: Node, path: str, inside: tuple[str, ...] = ()) -> Shape:
    """`inside` holds the names being expanded, so that a recursive type ends."""

    def of(child: Node) -> Shape:
        return shape(child, path, inside)

    if isinstance(node, ast.ClassDef):
        return class_shape(node, path, inside)
    if isinstance(node, ast.Constant):
        if not isinstance(node.value, str):
            return {"kind": "none"} if node.value is None else ANY
        try:
            return of(ast.parse(node.value.strip(), mode="eval").body)
        except SyntaxError:
            return ANY
    if isinstance(node, ast.BinOp):
        return union([of(node.left), of(node.right)])
    if isinstance(node, ast.Call):
        # TypeVar and NewType.
        bounds = node.args[1:] + [word.value for word in node.keywords if word.arg == "bound"]
        return union([of(bound) for bound in bounds]) if bounds else ANY
    if isinstance(node, ast.List) and node.elts:
        return {"kind": "list", "of": of(node.elts[0])}
    name = type_name(node)
    given: list[Node] = []
    if isinstance(node, ast.Subscript):
        given = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    first, second = (given + [None, None])[:2]
    if isinstance(node, ast.Name) and name not in inside and len(inside) < 5:
        found, home = definition(name, path)
        if found:
            return shape(found, home, inside + (name,))
    if name in PLAIN:
        return {"kind": PLAIN[name]}
    if name.lower() in COLLECTIONS:
        return {"kind": COLLECTIONS[name.lower()], "of": of(first)}
    if name.lower() in ("dict", "mapping", "mutablemapping"):
        return {"kind": "dict", "key": of(first), "value": of(second)}
    if name.lower() == "tuple":
        if not isinstance(node, ast.Subscript) or getattr(second, "value", None) is ...:
            return {"kind": "tuple", "items": [], "rest": of(first)}
        return {"kind": "tuple", "items": [of(item) for item in given]}
    if name in ("Union", "Optional") and given:
        return union([of(item) for item in given] + [{"kind": "none"}] * (name == "Optional"))
    if name == "Literal" and given:
        return union([literal(item) for item in given])
    if name in WRAPPERS:
        return of(first)
    if name == "Callable":
        is_later = type_name(second) in ("Awaitable", "Coroutine")
        gives = getattr(second, "slice", None) if is_later else second
        gives = gives.elts[-1] if is_later and isinstance(gives, ast.Tuple) else gives
        return stand_in(of(gives), path, **({"async": True} if is_later else {}))
    if name == "IO" and type_name(first) == "bytes":
        name = "BinaryIO"
    return (
        ANY
        if not name or name in inside
        else {"kind": "instance", "type": EVERYDAY.get(name, name)}
    )
