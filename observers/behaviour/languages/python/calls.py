"""The calls with literal arguments in a test or a document."""

from __future__ import annotations

import ast
import collections
import contextlib
import textwrap
from typing import Any

from .literals import New, Scope, Unknown, arguments_of, encoded, evaluate
from .syntax import FUNCTIONS, Node, blocks, dotted, header, imported, last_name

MAX_SCOPES, MAX_CALLS = 300, 400


def bind(target: Node, value: Any, scope: Scope) -> None:
    if isinstance(target, (ast.Tuple, ast.List)):
        if isinstance(value, (tuple, list)):
            for each, item in zip(target.elts, value):
                bind(each, item, scope)
    elif dotted(target):
        scope[dotted(target)] = value


def without(target: Node, scope: Scope) -> Scope:
    names = {dotted(each) for each in ast.walk(target)} if not dotted(target) else {dotted(target)}
    return {name: value for name, value in scope.items() if name not in names}


def rows_of(table: Node, scope: Scope) -> list[Any]:
    """The rows that are data: one that is not costs only itself."""
    if isinstance(table, ast.Name):
        table = scope.get(table.id + " rows", table)
    listed = isinstance(table, (ast.List, ast.Tuple))
    rows = []
    for each in table.elts if listed else [ast.Starred(table)]:
        with contextlib.suppress(Unknown):
            rows += evaluate(ast.List([each]), scope)
    return rows


def over(target: Node, table: Node, scopes: list[Scope]) -> list[Scope]:
    """A scope for each row of a table."""
    found: list[Scope] = []
    for scope in scopes:
        for row in rows_of(table, scope)[: MAX_SCOPES - len(found)]:
            found.append(without(target, scope))
            bind(target, row, found[-1])
    return found or [without(target, scope) for scope in scopes]


def parametrized(node: Node, scopes: list[Scope]) -> list[Scope]:
    for mark in node.decorator_list:
        if isinstance(mark, ast.Call) and last_name(mark.func) == "parametrize":
            given = mark.args + [
                word.value for word in mark.keywords if word.arg in ("argnames", "argvalues")
            ]
            with contextlib.suppress(Unknown, IndexError, TypeError):
                names = evaluate(given[0], scopes[0])
                names = names.replace(",", " ").split() if isinstance(names, str) else names
                targets: list[Node] = [ast.Name(name) for name in names]
                scopes = over(
                    targets[0] if len(targets) == 1 else ast.Tuple(targets), given[1], scopes
                )
    return scopes


class Finder:
    def __init__(self, names: set[str]) -> None:
        self.names = names
        self.imports: dict[str, tuple[str, str]] = {}
        self.found: dict[str, dict[str, Any]] = collections.defaultdict(dict)
        self.sought = set(names)

    def call(self, node: Node, scopes: list[Scope]) -> None:
        callee = getattr(node, "func", node)
        first, *rest = (dotted(callee) or last_name(callee) or "").split(".")
        module, there = self.imports.get(first, ("", first))
        parts = [part for part in [there, *rest] if part]
        if not parts or parts[-1] not in self.names:
            return
        known = self.found[parts[-1]]
        for scope in scopes[: MAX_CALLS - len(known)]:
            found: dict[str, Any] = {
                "name": ".".join(parts),
                **({"module": module} if module else {}),
            }
            with contextlib.suppress(Unknown):
                on = evaluate(getattr(callee, "value", None), scope)
                if isinstance(on, New):
                    found = {"name": parts[-1], "on": encoded(on)}
            with contextlib.suppress(Unknown):
                args, kwargs = arguments_of(node, scope) if callee is not node else ([], {})
                if callee is not node or "on" in found:
                    kwargs = {str(name): encoded(value) for name, value in kwargs.items()}
                    found.update(args=encoded(args), kwargs=kwargs)
                    known[repr(found)] = found

    def expression(self, node: Node, scopes: list[Scope]) -> None:
        for loop in getattr(node, "generators", []):
            scopes = over(loop.target, loop.iter, scopes)
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Call):
            self.call(node, scopes)
            if last_name(node.func) in ("raises", "assertRaises") and len(node.args) > 1:
                self.call(ast.Call(node.args[1], node.args[2:], node.keywords), scopes)
            children[:1] = ast.iter_child_nodes(node.func)
        elif isinstance(node, ast.Attribute):
            self.call(node, scopes)
        for child in children:
            self.expression(child, scopes)

    def assign(self, target: Node, value: Node, scopes: list[Scope]) -> None:
        for scope in scopes:
            if isinstance(value, (ast.List, ast.Tuple)) and dotted(target):
                scope[dotted(target) + " rows"] = value
            try:
                bind(target, evaluate(value, scope), scope)
            except Unknown:
                scope.pop(dotted(target), None)

    def definition(self, node: Node, scopes: list[Scope]) -> None:
        if node.name.startswith("test") and not any(
            last_name(each) in self.sought for each in ast.walk(node)
        ):
            return
        inner = parametrized(node, [dict(scope) for scope in scopes])
        self.block(node.body, inner)
        # What a fixture gives, and what setUp stores, is there for the tests that follow.
        if any(last_name(getattr(mark, "func", mark)) == "fixture" for mark in node.decorator_list):
            given = getattr(node.body[-1], "value", None)
            self.assign(
                ast.Name(node.name), given.value if isinstance(given, ast.Yield) else given, inner
            )
        elif not node.name.lower().startswith("setup"):
            return
        for scope in scopes:
            scope.update({k: v for k, v in inner[0].items() if k == node.name or "." in k})

    def block(self, body: list[Node], scopes: list[Scope]) -> None:
        for node in body:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                self.imports.update(
                    {local: (module, name) for local, module, name in imported(node)}
                )
                self.sought.update(local for local, _, name in imported(node) if name in self.names)
            elif isinstance(node, FUNCTIONS + (ast.ClassDef,)):
                self.definition(node, scopes)
            else:
                for part in header(node):
                    self.expression(part, scopes)
                if isinstance(node, (ast.Assign, ast.AnnAssign)):
                    for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                        self.assign(target, node.value, scopes)
                inner = (
                    over(node.target, node.iter, scopes) if isinstance(node, ast.For) else scopes
                )
                for _, block in blocks(node):
                    self.block(block, inner)


def statements(piece: str) -> list[Node]:
    """A piece that does not parse, such as one that shows its output, is read line by line."""
    try:
        return ast.parse(textwrap.dedent(piece)).body
    except (SyntaxError, ValueError, MemoryError):
        lines = piece.splitlines()
        return [each for line in lines for each in statements(line)] if len(lines) > 1 else []


def calls_in(pieces: list[str], names: set[str]) -> list[Any]:
    finder = Finder(names)
    scopes: list[Scope] = [{}]
    for piece in pieces:
        with contextlib.suppress(RecursionError):
            finder.block(statements(piece), scopes)
    return [call for calls in finder.found.values() for call in calls.values()]
