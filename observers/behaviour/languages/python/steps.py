"""Splits code into steps: statements, and the parts of an expression that may not run."""

from __future__ import annotations

import ast
import hashlib
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from .literals import literals_in, patterns_in
from .probes import probe_of
from .syntax import FUNCTIONS, Node, blocks, dotted, header, last_name, nodes_of

Step = dict[str, Any]

SCOPES = (*FUNCTIONS, ast.Lambda, ast.ClassDef, ast.comprehension)
MAX_LITERALS = 500


class Context(NamedTuple):
    """`runs` is set inside a function, `own` holds its local names, and `receiver` its `self`."""

    runs: bool = False
    own: Collection[str] = ()
    receiver: str = ""


MODULE = Context()


def bound_in(function: Node) -> set[str]:
    """The names that are a function's own."""
    names = {each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)}
    shared: set[str] = set()
    left = nodes_of([function.body])
    while left:
        node = left.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.Global):
            shared.update(node.names)
        elif not isinstance(node, SCOPES):
            left.extend(ast.iter_child_nodes(node))
    return names - shared


def branches_in(node: Node, runs: bool) -> Iterator[Node]:
    """The outermost parts of an expression that may not run when it does."""
    branches = []
    if isinstance(node, ast.Lambda):
        branches = [node.body]
    elif runs and isinstance(node, ast.IfExp):
        branches = [node.body, node.orelse]
    elif runs and isinstance(node, ast.BoolOp):
        branches = node.values[1:]
    elif runs and isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp)):
        branches = [node.elt]
    for child in ast.iter_child_nodes(node):
        yield from [child] if child in branches else branches_in(child, runs)


def uses_in(node: Node, context: Context, branches: Collection[Node]) -> Iterator[str]:
    name = dotted(node)
    if name:
        first, *rest = name.split(".")
        if first == context.receiver:
            yield ".".join(["self", *rest])
        elif first not in context.own:
            yield name
        yield from ("." + part for part in rest[first == context.receiver :])
        return
    if isinstance(node, ast.Attribute):
        inherited = last_name(getattr(node.value, "func", None)) == "super"
        yield ("super." if inherited else ".") + node.attr
    for child in ast.iter_child_nodes(node):
        if child not in branches:
            yield from uses_in(child, context, branches)


def form_of(value: Any, branches: Collection[Node]) -> Any:
    """Nested lists that are equal for code that is equal, apart from its blocks and `branches`."""
    if isinstance(value, list):
        return [form_of(item, branches) for item in value]
    if not isinstance(value, ast.AST):
        return value
    inner = dict(blocks(value))
    fields = [field for name, field in ast.iter_fields(value) if name not in inner]
    return None if value in branches else [type(value).__name__, form_of(fields, branches)]


def steps_of(node: Node, where: str = "", context: Context = MODULE) -> list[Step]:
    """The step of a statement without its blocks, or of a branch, and then those of its branches."""
    is_branch = isinstance(node, ast.expr)
    parts = [node] if is_branch else header(node)
    branches = [each for part in parts for each in branches_in(part, context.runs)]
    place: Node = getattr(node, "pattern", node)
    step = {
        "line": place.lineno,
        "probe": probe_of(node),
        "form": hashlib.sha256(ascii([where, form_of(node, branches)]).encode()).hexdigest()[:20],
        "runs": context.runs,
        "branch": is_branch,
        "uses": sorted({name for part in parts for name in uses_in(part, context, branches)}),
        "literals": [value for part in parts for value in literals_in(part)][:MAX_LITERALS],
        "patterns": [text for part in parts for text in patterns_in(part)],
    }
    inside = context._replace(runs=True)
    return [step, *(each for branch in branches for each in steps_of(branch, where + "?", inside))]


def steps_below(node: Node, where: str = "", context: Context = MODULE) -> Iterator[Step]:
    for name, block in blocks(node):
        for each in block:
            yield from steps_of(each, where + name[0], context)
            own = {*context.own, *bound_in(each)} if isinstance(each, FUNCTIONS) else context.own
            yield from steps_below(each, where + name[0], context._replace(own=own))
