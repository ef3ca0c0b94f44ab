"""Small questions about Python's syntax trees, for all that read source."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable, Iterator
from typing import Any

# The readers take nodes by their attributes, which differ between versions of Python.
Node = Any

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


@functools.cache
def parse(path: str) -> ast.Module:
    """Empty if the file cannot be read."""
    try:
        with open(path, "rb") as file:
            return ast.parse(file.read())
    except (OSError, SyntaxError, ValueError):
        return ast.parse("")


def last_name(node: Node) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", None) or ""


def dotted(node: Node) -> str:
    """Empty unless the node is a name, or an attribute of one."""
    if isinstance(node, ast.Attribute):
        owner = dotted(node.value)
        return owner and owner + "." + node.attr
    return node.id if isinstance(node, ast.Name) else ""


def blocks(node: Node) -> list[tuple[str, list[Node]]]:
    found = [(name, getattr(node, name, None)) for name in BLOCKS]
    return [(name, block) for name, block in found if isinstance(block, list)]


def header(node: Node) -> list[Node]:
    """The nodes directly inside a statement, but for its blocks."""
    inner = dict(blocks(node))
    return nodes_of(value for name, value in ast.iter_fields(node) if name not in inner)


def nodes_of(values: Iterable[Any]) -> list[Node]:
    flat = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [item for item in flat if isinstance(item, ast.AST)]


def imported(node: Node) -> Iterator[tuple[str, str, str]]:
    """Each name that an import binds, with the module and the name there."""
    for each in node.names:
        if isinstance(node, ast.ImportFrom):
            yield each.asname or each.name, "." * node.level + (node.module or ""), each.name
        else:
            top = each.name.split(".")[0]
            yield each.asname or top, each.name if each.asname else top, ""
