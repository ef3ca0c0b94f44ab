"""Turns type hints into shapes. It reads their source, since many never exist at run time."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Iterator
from typing import Any

from .syntax import FUNCTIONS, Node, last_name, parse
from .values import REST, encode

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
        **{kind: kind for kind in ("complex", "date", "datetime", "time", "timedelta")},
    }.items()
    for name in names.split()
}
COLLECTIONS = {
    **dict.fromkeys(["list", "sequence", "mutablesequence", "iterable", "collection"], "list"),
    **dict.fromkeys(["set", "abstractset", "mutableset"], "set"),
    "frozenset": "frozenset",
}
STANDARD_LIBRARY = os.path.dirname(os.__file__)
WRAPPERS = ("Annotated", "Final", "Required", "NotRequired", "ReadOnly")


def statements(body: list[Node]) -> Iterator[Node]:
    """Those at the top level, and inside its `if` and `try`."""
    for node in body:
        yield node
        if isinstance(node, (ast.If, ast.Try)):
            yield from statements(node.body + node.orelse)


def imported_file(node: ast.ImportFrom, path: str) -> str | None:
    if node.module == "typing_extensions":
        return None
    folders = [os.path.normpath(os.path.join(path, *[".."] * node.level))]
    for folder in folders if node.level else sys.path:
        stem = os.path.join(folder, *(node.module or "").split("."))
        for file in (stem + ".py", os.path.join(stem, "__init__.py")):
            if os.path.isfile(file) and not file.startswith(STANDARD_LIBRARY):
                return file
    return None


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


def class_shape(node: Node, path: str, inside: tuple[str, ...]) -> Shape:
    def field(name: str, hint: Node, optional: bool) -> dict[str, Any]:
        return {"name": name, "shape": shape(hint, path, inside), "optional": optional}

    bases = [type_name(base) for base in node.bases]
    if any(base.endswith(("Enum", "Flag")) for base in bases):
        names = [type_name(item.targets[0]) for item in node.body if isinstance(item, ast.Assign)]
        members = [{"$": "object", "class": node.name, "v": {"name": name}} for name in names]
        return {"kind": "literal", "values": members} if members else ANY
    if "Protocol" in bases:
        return {"kind": "opaque", "name": node.name}
    declared = [item for item in node.body if isinstance(item, ast.AnnAssign)]
    if "TypedDict" in bases:
        partial = any(getattr(word.value, "value", True) is False for word in node.keywords)
        fields = [
            field(type_name(target), hint, partial or type_name(hint) == "NotRequired")
            for target, hint in ((item.target, item.annotation) for item in declared)
        ]
        return {"kind": "record", "fields": fields}
    fields = [
        field(type_name(item.target), item.annotation, item.value is not None)
        for item in declared
        if type_name(item.annotation) != "ClassVar" and (node.decorator_list or bases)
    ]
    inherited = (shape(base, path, inside) for base in node.bases if isinstance(base, ast.Name))
    above: list[Any] = next((each["fields"] for each in inherited if "class" in each), [])
    fields = list({each["name"]: each for each in above + fields}.values())
    for item in node.body:
        if isinstance(item, FUNCTIONS) and item.name == "__init__":
            given = item.args
            needed = len(given.args) - len(given.defaults)
            fields = [field(a.arg, a.annotation, at >= needed) for at, a in enumerate(given.args)]
            del fields[:1]
            if given.vararg:
                fields.append(field(REST, given.vararg.annotation, False))
                fields[-1]["shape"] = {"kind": "list", "of": fields[-1]["shape"]}
            for argument, default in zip(given.kwonlyargs, given.kw_defaults):
                fields.append(field(argument.arg, argument.annotation, default is not None))
    return {"kind": "record", "class": node.name, "fields": fields}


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
    return ANY if not name or name in inside else {"kind": "opaque", "name": name}
