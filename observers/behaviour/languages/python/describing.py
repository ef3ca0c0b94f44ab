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
from .hints import ANY, definition, shape
from .literals import is_literal, literals_in, patterns_in
from .loading import Function
from .own import type_of
from .syntax import FUNCTIONS, Node, last_name, parse
from .usage import implied, with_tested_types
from .values import Unrepresentable, dumps, encode

KINDS = ("positional", "either", "rest", "keyword", "keywords")
MAX_LITERALS = 500


def definition_of(call: Any, unwrap: bool = True) -> tuple[str, Node]:
    """The file that defines a callable, and its syntax there. That of a class is its constructor's."""
    own = call.__init__ if inspect.isclass(call) else call
    code = getattr(inspect.unwrap(own) if unwrap else own, "__code__", None)
    node = code and functions_in(code.co_filename).get((code.co_name, code.co_firstlineno))
    return (code.co_filename, node) if code and node else (file_of(call), None)


def file_of(call: Any) -> str:
    return getattr(inspect.getmodule(call), "__file__", None) or ""


def hinted_fields(kind: Any) -> dict[str, tuple[Node, str]]:
    """The hints in the bodies of a class and its bases, from which a constructor may be generated."""
    bodies = [definition(base.__name__, file_of(base)) for base in reversed(kind.__mro__)]
    return {
        last_name(item.target): (item.annotation, path)
        for node, path in bodies
        for item in getattr(node, "body", [])
        if isinstance(item, ast.AnnAssign)
    }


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


def initialiser_of(call: Any) -> Any:
    """A class's `__new__` may take anything, and leave the choice to its `__init__`."""
    has_own = inspect.isclass(call) and inspect.isfunction(call.__init__)
    return functools.partial(call.__init__, None) if has_own else call


def parameters_of(call: Any, unwrap: bool = True) -> list[dict[str, Any]] | None:
    if isinstance(call, enum.EnumMeta) and len(call):
        return lookup_parameters(call)
    options: dict[str, Any] = {"follow_wrapped": unwrap}
    if sys.version_info >= (3, 14):
        import annotationlib

        options["annotation_format"] = annotationlib.Format.STRING
    try:
        signature = inspect.signature(initialiser_of(call), **options)
    except (TypeError, ValueError):
        return None
    path, node = definition_of(call, unwrap)
    hints = hinted_fields(call) if inspect.isclass(call) and not node else {}
    for each in ast.walk(node.args) if node else ():
        if isinstance(each, ast.arg) and each.annotation:
            hints[each.arg] = each.annotation, path
    scope = definition(call.__name__, path)[0] if inspect.isclass(call) else None
    found: list[dict[str, Any]] = []
    for name, given in signature.parameters.items():
        kind, has_default = KINDS[given.kind], given.default is not given.empty
        optional = has_default or kind in ("rest", "keywords")
        hinted = shape(*hints[name]) if name in hints else ANY
        is_class = hinted["kind"] == "instance" and "otherwise" not in hinted
        if node and name != "self" and (hinted == ANY or is_class) and kind != "rest":
            used = implied(name, node, scope or node, path, is_class)
            if used and not is_class:
                used = with_tested_types(used, name, node, path)
            hinted = hinted if used is None else {**hinted, "otherwise": used} if is_class else used
        found.append({"name": name, "kind": kind, "optional": optional, "shape": hinted})
        with contextlib.suppress(Unrepresentable):
            if has_default:
                found[-1]["default"] = encode(given.default)
    return found


def evaluate(node: Node, scope: dict[str, Any]) -> Any:
    return eval(compile(ast.Expression(node), "<doctest>", "eval"), scope)


def calls_in(source: str, function: Function, scope: dict[str, Any]) -> Iterator[Any]:
    name = function.name.split(".")[-1]
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and last_name(node.func) == name:
            args = evaluate(ast.copy_location(ast.List(node.args, ast.Load()), node), scope)
            kwargs = {word.arg: encode(evaluate(word.value, scope)) for word in node.keywords}
            if None not in kwargs:
                yield {"args": encode(args), **({"kwargs": kwargs} if kwargs else {})}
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
    path, node = definition_of(function.call)
    path = path if node else function.module.__file__
    scope = getattr(inspect.unwrap(function.call), "__globals__", vars(function.module))
    named = [value for name, value in list(scope.items()) if not name.startswith("__")]
    globals_ = [item for value in named for item in in_tables(value)]
    in_file, patterns = spelled_in(path)
    held = [encode(value) for value in globals_ if is_literal(value)]
    literals = [*(literals_in(node) if node else ()), *in_file, *held]
    compiled = [value.pattern for value in globals_ if isinstance(value, re.Pattern)]
    description: dict[str, Any] = {
        "examples": [] if function.receiver else examples(function),
        "literals": list({dumps(value): value for value in literals}.values())[:MAX_LITERALS],
        "patterns": [each for each in dict.fromkeys(compiled + patterns) if isinstance(each, str)],
    }
    found = parameters_of(function.call)
    if function.receiver and found:
        owner = type_of(function.receiver) or function.receiver.__name__
        found[0].update(kind="positional", shape={"kind": "instance", "type": owner})
        description["member"] = {
            "get" if function.is_getter else "method": function.name.split(".")[-1]
        }
    return description if found is None else {**description, "parameters": found}
