"""Notes which changed steps run, by a call that is put before each as its file is compiled."""

from __future__ import annotations

import ast
import builtins
import os
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

NAME = "__crosscheck__"


def probe_of(node: Any) -> str:
    """Names a step in its file. A statement and an expression may cover the same text."""
    place = getattr(node, "pattern", node)
    kind = "e" if isinstance(node, ast.expr) else "s"
    return f"{place.lineno}:{place.col_offset}:{place.end_lineno}:{place.end_col_offset}{kind}"


class Insert(ast.NodeTransformer):
    def __init__(self, numbers: dict[str, int]) -> None:
        self.numbers = numbers

    def visit(self, node: Any) -> Any:
        is_clause = type(node).__name__ in ("ExceptHandler", "match_case")
        is_step = is_clause or isinstance(node, (ast.stmt, ast.expr))
        number = self.numbers.get(probe_of(node)) if is_step else None
        self.generic_visit(node)
        if number is None:
            return node
        call = ast.Call(ast.Name(NAME, ast.Load()), [ast.Constant(number)], [])
        if isinstance(node, ast.expr):
            return ast.copy_location(ast.BoolOp(ast.Or(), [call, node]), node)
        statement = ast.copy_location(ast.Expr(call), getattr(node, "pattern", node))
        if not is_clause:
            return [statement, node]
        node.body.insert(0, statement)
        return node


class Probes:
    """`places` are `path:probe` from `root`. `note` is given the index of each one that runs."""

    def __init__(self, root: str, places: list[str], note: Callable[[int], None]) -> None:
        self.files: dict[str, dict[str, int]] = {}
        for number, place in enumerate(places):
            path, *probe = place.rsplit(":", 4)
            if not path.endswith(".py"):
                continue
            file = os.path.normpath(os.path.join(root, path))
            self.files.setdefault(file, {})[":".join(probe)] = number
        setattr(builtins, NAME, note)

    def compiled(self, path: str) -> CodeType | None:
        """None for a file that has no probe."""
        numbers = self.files.get(os.path.realpath(path)) if self.files else None
        if numbers is None:
            return None
        with open(path, "rb") as file:
            tree = Insert(numbers).visit(ast.parse(file.read(), path))
        code: CodeType = compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)
        return code


def load_through(code_of: Callable[[str], CodeType | None]) -> None:
    """Has every import of source ask `code_of` first."""
    usual = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        return code_of(loader.path) or usual(loader, name)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
