"""What a function's source says about its inputs: parameters, doctests and literals."""

from __future__ import annotations

import ast
import contextlib
import enum
import functools
import inspect
import re
import sys
from collections.abc import Iterator
from typing import Any

from . import guards
from .hints import ANY, shape
from .literals import is_literal, literals_in, patterns_in
from .loading import Function
from .syntax import FUNCTIONS, Node, last_name, nodes_of, parse
from .values import Unrepresentable, dumps, encode, encode_argument

KINDS = ("positional", "either", "rest", "keyword", "keywords")
MAX_LITERALS = 500


def definition_of(call: Any, module: Any) -> tuple[str, Node]:
    """The file that defines a callable, and its syntax there."""
    call = inspect.unwrap(call.__init__ if inspect.isclass(call) else call)
    code = getattr(call, "__code__", None)
    if code is None:
        return module.__file__, None
    return code.co_filename, functions_in(code.co_filename).get((code.co_name, code.co_firstlineno))


@functools.cache
def functions_in(path: str) -> dict[tuple[str, int], Node]:
    """By name and first line, which is that of a decorator if there is one."""
    nodes: list[Node] = [node for node in ast.walk(parse(path)) if isinstance(node, FUNCTIONS)]
    return {
        (node.name, each.lineno): node for node in nodes for each in [node, *node.decorator_list]
    }


def lookup_parameters(kind: Any) -> list[dict[str, Any]]:
    """An enum is called with a member's value, whatever its signature says."""
    values = {"kind": "literal", "values": [encode(member.value) for member in kind]}
    return [{"name": "value", "kind": "positional", "optional": False, "shape": values}]


def parameters(function: Function, path: str, node: Node) -> list[dict[str, Any]] | None:
    if isinstance(function.call, enum.EnumMeta) and len(function.call):
        return lookup_parameters(function.call)
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        import annotationlib

        options["annotation_format"] = annotationlib.Format.STRING
    try:
        signature = inspect.signature(function.call, **options)
    except (TypeError, ValueError):
        return None
    arguments = [each for each in ast.walk(node.args) if isinstance(each, ast.arg)] if node else []
    hints = {each.arg: each.annotation for each in arguments}
    found: list[dict[str, Any]] = []
    for name, given in signature.parameters.items():
        kind, has_default = KINDS[given.kind], given.default is not given.empty
        optional = has_default or kind in ("rest", "keywords")
        hinted = shape(hints[name], path) if hints.get(name) else ANY
        found.append({"name": name, "kind": kind, "optional": optional, "shape": hinted})
        try:
            if has_default:
                found[-1]["default"] = encode(given.default)
        except Unrepresentable:
            pass
    if function.receiver and found:
        owner = ast.Name(id=function.receiver.__name__)
        found[0].update(kind="positional", shape=shape(owner, function.module.__file__))
    return found


def evaluate(node: Node, scope: dict[str, Any]) -> Any:
    return eval(compile(ast.Expression(node), "<doctest>", "eval"), scope)


def calls_in(source: str, function: Function, scope: dict[str, Any]) -> Iterator[Any]:
    name = function.name.split(".")[-1]
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and last_name(node.func) == name:
            given = (
                [*nodes_of([getattr(node.func, "value", None)]), *node.args]
                if function.receiver
                else node.args
            )
            args = evaluate(ast.copy_location(ast.List(given, ast.Load()), node), scope)
            kwargs = {
                word.arg: encode_argument(evaluate(word.value, scope)) for word in node.keywords
            }
            if None not in kwargs:
                yield {"args": encode_argument(args), **({"kwargs": kwargs} if kwargs else {})}
    if isinstance(tree.body[0], (ast.Assign, ast.Import, ast.ImportFrom)):
        exec(source, scope)  # noqa: S102 (a doctest is the project's own code)


def examples(function: Function) -> list[Any]:
    found: list[Any] = []
    scope = dict(vars(function.module))
    for text in (function.call.__doc__, function.module.__doc__):
        for prompt in re.findall(r">>> *(.+(?:\n *\.\.\. .*)*)", text or ""):
            source = re.sub(r"\n *\.\.\. ", "\n", prompt)
            # An example that does not run is no example.
            with contextlib.suppress(BaseException):
                guards.limited(
                    functools.partial(found.extend, calls_in(source, function, scope)), 0.5
                )
    return list({dumps(case): case for case in found}.values())


def in_tables(value: Any, depth: int = 3) -> Iterator[Any]:
    if isinstance(value, dict):
        value = list(value.items())
    if not isinstance(value, (list, tuple)):
        yield value
    elif depth:
        for item in value[:100]:
            yield from in_tables(item, depth - 1)


@functools.cache
def spelled_in(path: str) -> tuple[list[Any], list[str]]:
    return list(literals_in(parse(path))), list(patterns_in(parse(path)))


def describe(function: Function) -> dict[str, Any]:
    path, node = definition_of(function.call, function.module)
    scope = getattr(inspect.unwrap(function.call), "__globals__", vars(function.module))
    named = [value for name, value in list(scope.items()) if not name.startswith("__")]
    globals_ = [item for value in named for item in in_tables(value)]
    in_file, patterns = spelled_in(path)
    held = [encode(value) for value in globals_ if is_literal(value)]
    literals = [*(literals_in(node) if node else ()), *in_file, *held]
    compiled = [value.pattern for value in globals_ if isinstance(value, re.Pattern)]
    description = {
        "examples": examples(function),
        "literals": list({dumps(value): value for value in literals}.values())[:MAX_LITERALS],
        "patterns": [each for each in dict.fromkeys(compiled + patterns) if isinstance(each, str)],
    }
    found = parameters(function, path, node)
    return description if found is None else {**description, "parameters": found}
