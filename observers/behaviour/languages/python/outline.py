"""A module's definitions, each with its steps."""

from __future__ import annotations

import ast
from typing import Any

from .steps import Context, Step, bound_in, steps_below, steps_of
from .syntax import FUNCTIONS, Node, blocks, dotted, imported, last_name
from .untyped import Untyped


def parameters(arguments: Node) -> list[dict[str, Any]]:
    placed = [(each, "positional") for each in arguments.posonlyargs]
    placed += [(each, "either") for each in arguments.args]
    needed = len(placed) - len(arguments.defaults)
    found = [(each, kind, at >= needed) for at, (each, kind) in enumerate(placed)]
    found += [(arguments.vararg, "rest", True), (arguments.kwarg, "keywords", True)]
    found += [
        (each, "keyword", bool(d)) for each, d in zip(arguments.kwonlyargs, arguments.kw_defaults)
    ]
    return [{"name": each.arg, "kind": kind, "optional": may} for each, kind, may in found if each]


def decorators(node: Node) -> list[str]:
    return [name for each in node.decorator_list if (name := dotted(getattr(each, "func", each)))]


class Module:
    def __init__(self) -> None:
        self.definitions: dict[str, dict[str, Any]] = {}
        self.stars: list[str] = []
        # `__all__`, or False if it is computed.
        self.all: Any = None

    def define(self, name: str, kind: str, steps: list[Step], **more: Any) -> None:
        """A name that is bound twice keeps the statements of both, and stays a function."""
        known = self.definitions.setdefault(name, {"name": name, "steps": []})
        if (
            known.get("kind") in (None, "alias", "value")
            and (kind, known.get("kind")) != ("alias",) * 2
        ):
            known.update(kind=kind, **more)
        elif kind == known["kind"] == "function":
            known.update(more)
        known["steps"] += steps

    def function(self, node: Node, owner: str, around: list[Step]) -> None:
        marks, formals = decorators(node), parameters(node.args)
        bound = bool(owner) and "staticmethod" not in marks
        receiver = (
            formals.pop(0)["name"] if bound and formals and formals[0]["kind"] != "rest" else ""
        )
        steps = steps_of(node, context=Context(own={receiver}))
        steps += steps_below(node, context=Context(True, bound_in(node), receiver))
        kind = "method" if bound and "classmethod" not in marks else "function"
        self.define(owner + node.name, kind, steps + around, parameters=formals, decorators=marks)

    def klass(self, node: Node, owner: str, around: list[Step]) -> None:
        name, first = owner + node.name, steps_of(node)[0]
        assigned: list[Node] = [each for each in node.body if isinstance(each, ast.Assign)]
        fields = [each for each in assigned if isinstance(each.targets[0], ast.Name)]
        formals = [
            {
                "name": each.targets[0].id,
                "kind": "either",
                "optional": getattr(each.value, "value", 0) is not ...,
            }
            for each in fields
            if each.is_field
        ]
        # A dataclass or an enum is made of its fields, in their order.
        if node.bases or node.decorator_list:
            first["uses"] += ["self." + each.targets[0].id for each in fields]
            first["form"] += ",".join(each.targets[0].id + ":" * each.is_field for each in fields)
        bases = [base for base in map(dotted, node.bases) if base]
        more = {"parameters": formals} if formals else {}
        self.define(
            name, "class", [first] + around, bases=bases, decorators=decorators(node), **more
        )
        self.block(node.body, name + ".", [])

    def assignment(self, node: Node, owner: str, around: list[Step]) -> bool:
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        named = [
            each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)
        ]
        names = [each.id for each in named if isinstance(each.ctx, ast.Store)]
        if names == ["__all__"]:
            listed = [getattr(each, "value", None) for each in getattr(node.value, "elts", [None])]
            known = all(isinstance(each, str) for each in listed) and self.all is not False
            self.all = (self.all or []) + listed if known else False
            return True
        value, steps = node.value, steps_of(node)
        simple = isinstance(node, ast.Assign) and all(
            isinstance(each, ast.Name) for each in targets
        )
        uses = [use for use in steps[0]["uses"] if use not in names]
        steps[0]["uses"] = uses + [owner + use for use in uses if owner and use[0] != "."]
        for name in names:
            kind = "value"
            more: dict[str, Any] = {}
            if simple and isinstance(value, ast.Lambda):
                kind = "method" if owner else "function"
                more = {"parameters": parameters(value.args)[bool(owner) :]}
            elif simple and dotted(value) and dotted(value) != name:
                inside = owner if owner + dotted(value) in self.definitions else ""
                kind, more = "alias", {"to": {"name": inside + dotted(value)}}
            elif simple and isinstance(value, ast.Call) and not (owner or name.isupper()):
                kind = "made" if self.makes_function(value) else "value"
            self.define(owner + name, kind, steps + around, **more)
        return bool(names)

    def makes_function(self, call: ast.Call) -> bool:
        def is_function(node: Node) -> bool:
            known = self.definitions.get(dotted(node), {})
            return isinstance(node, ast.Lambda) or known.get("kind") == "function"

        wraps = any(map(is_function, call.args)) or last_name(call.func) == "partial"
        return wraps or is_function(call.func)

    def alias(self, node: Node, local: str, module: str, name: str, *around: Step) -> None:
        if module.split(".")[0] not in ("typing", "typing_extensions", "__future__"):
            made = {**steps_of(node)[0], "form": module + ":" + name}
            self.define(local, "alias", [made, *around], to={"module": module, "name": name})

    def imports(self, node: Node, around: list[Step]) -> None:
        for local, module, name in imported(node):
            if name == "*":
                self.stars.append(module)
            else:
                self.alias(node, local, module, name, *around)

    def any_import(self, node: Node) -> None:
        """One in a function counts as the module's. A name that is bound twice may mean either."""
        for local, module, name in imported(node):
            known = self.definitions.get(local)
            if known is None:
                self.alias(node, local, module, name)
            elif known.get("to") != {"module": module, "name": name}:
                # No source can spell this name. It is private, and a dot would make it a member.
                other = f"_{local} of {module}".replace(".", "/")
                self.alias(node, other, module, name)
                known["steps"][0]["uses"].append(other)

    def block(self, body: list[Node], owner: str, around: list[Step]) -> None:
        """`around` holds the headers of the conditions and loops that enclose `body`."""
        for node in body:
            if isinstance(node, FUNCTIONS):
                self.function(node, owner, around)
            elif isinstance(node, ast.ClassDef):
                self.klass(node, owner, around)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                self.imports(node, around)
            elif isinstance(node, ast.If) and "id='__name__'" in ast.dump(node.test):
                self.define("(main)", "code", [*steps_of(node), *steps_below(node)])
            elif blocks(node):
                for name, block in blocks(node):
                    self.block(block, owner, around + steps_of(node, name))
            elif not (
                isinstance(node, (ast.Assign, ast.AugAssign))
                and self.assignment(node, owner, around)
            ):
                self.define(owner[:-1] or "(module)", "code", around + steps_of(node))


def outline(tree: ast.Module) -> dict[str, Any]:
    module, tree = Module(), Untyped().visit(tree)
    module.block(tree.body, "", [])
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)) and node.names[0].name != "*":
            module.any_import(node)
    found = {"definitions": list(module.definitions.values()), "stars": module.stars}
    return {**found, "all": module.all} if isinstance(module.all, list) else found
