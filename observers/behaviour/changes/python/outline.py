"""A module's definitions, their statements, and the names that those use."""
import ast
import hashlib

from .literals import Unknown, dotted, encoded, evaluate

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SCOPES = FUNCTIONS + (ast.Lambda, ast.ClassDef, ast.comprehension)
BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
TYPING = set("TypeVar ParamSpec TypeVarTuple NewType Union Optional Literal Callable".split())
TYPING |= set("Annotated List Dict Tuple Set Type Sequence Mapping Iterable list dict tuple".split())
MATCHERS = "compile match fullmatch search findall finditer split sub subn".split()
SILENT = ("Try", "TryStar", "Global", "Nonlocal")


def last_name(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


class Untyped(ast.NodeTransformer):
    """Removes what does not run: docstrings, hints, overloads and casts."""

    def visit_Expr(self, node):
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Pass(self, _node):
        return None

    visit_TypeAlias = visit_Pass

    def visit_Constant(self, node):
        node.kind = None
        return node

    def visit_arg(self, node):
        node.annotation = None
        return node

    def visit_FunctionDef(self, node):
        marks = [last_name(each) for each in node.decorator_list]
        node.decorator_list = [
            each for each in node.decorator_list if last_name(each) not in ("override", "final")
        ]
        node.returns, node.type_params = None, []
        if "register" in marks:
            # Single dispatch goes by the hints.
            node.type_comment = ast.dump(node.args)
        return None if "overload" in marks else self.generic_visit(node)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node):
        bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
        if any(last_name(base) in ("Protocol", "TypedDict") for base in bases):
            if not any(isinstance(each, FUNCTIONS) for each in node.body):
                return None
        node.bases, node.type_params = [each for each in bases if last_name(each) != "Generic"], []
        for each in node.body:
            each.is_field = bool(node.bases or node.decorator_list)
            # A base class may check its fields by their hints.
            each.is_checked = any(last_name(base) != "NamedTuple" for base in node.bases)
        return self.generic_visit(node)

    def visit_AnnAssign(self, node):
        is_field = getattr(node, "is_field", False)
        if "TypeAlias" in ast.dump(node.annotation) or not (node.value or is_field):
            return None
        plain = ast.Assign([node.target], node.value or ast.Constant(...))
        plain.is_field = is_field and "ClassVar" not in ast.dump(node.annotation)
        plain.type_comment = ast.dump(node.annotation) if getattr(node, "is_checked", 0) else None
        return self.generic_visit(ast.copy_location(plain, node))

    def visit_Assign(self, node):
        node.is_field = False
        if isinstance(node.value, ast.Subscript) and last_name(node.value.value) in TYPING:
            return None if node.col_offset == 0 else self.generic_visit(node)
        maker = last_name(getattr(node.value, "func", None))
        return None if maker in ("TypeVar", "ParamSpec", "TypeVarTuple") else self.generic_visit(node)

    def visit_If(self, node):
        self.generic_visit(node)
        return node.orelse if last_name(node.test) == "TYPE_CHECKING" else node

    def visit_Call(self, node):
        self.generic_visit(node)
        is_cast = dotted(node.func) in ("cast", "typing.cast", "t.cast") and len(node.args) == 2
        return node.args[1] if is_cast else node


def blocks(node):
    return [(name, getattr(node, name)) for name in BLOCKS if isinstance(getattr(node, name, 0), list)]


def header(node):
    inner = dict(blocks(node))
    return [(name, value) for name, value in ast.iter_fields(node) if name not in inner]


def nodes_of(values):
    flat = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [item for item in flat if isinstance(item, ast.AST)]


def bound_in(function):
    """The names that are a function's own."""
    names = {each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)}
    shared, left = set(), nodes_of([function.body])
    while left:
        node = left.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.Global):
            shared.update(node.names)
        elif not isinstance(node, SCOPES):
            left.extend(ast.iter_child_nodes(node))
    return names - shared


def uses_in(node, own, receiver):
    name = dotted(node)
    if name:
        first, *rest = name.split(".")
        if first == receiver:
            yield ".".join(["self"] + rest)
        elif first not in own:
            yield name
        yield from ("." + part for part in rest[first == receiver :])
        return
    if isinstance(node, ast.Attribute):
        inherited = last_name(getattr(node.value, "func", None)) == "super"
        yield ("super." if inherited else ".") + node.attr
    for child in ast.iter_child_nodes(node):
        yield from uses_in(child, own, receiver)


def literals_in(node):
    if isinstance(node, (ast.Constant, ast.BinOp, ast.UnaryOp)):
        try:
            value = evaluate(node, {})
            if type(value) in (int, float) or (type(value) in (str, bytes) and len(value) <= 200):
                yield encoded(value)
        except Unknown:
            pass
    for child in ast.iter_child_nodes(node):
        yield from literals_in(child)


def patterns_in(node):
    for call in ast.walk(node):
        if isinstance(call, ast.Call) and call.args and last_name(call.func) in MATCHERS:
            text = getattr(call.args[0], "value", None)
            if isinstance(text, str) and (dotted(call.func) or "").startswith(("re.", "regex.")):
                yield text


def step(node, where="", runs=False, own=(), receiver=None):
    fields = header(node)
    parts = nodes_of(value for _, value in fields)
    texts = [[ast.dump(part) for part in nodes_of([value])] or value for _, value in fields]
    placed = [each for part in parts for each in ast.walk(part) if hasattr(each, "lineno")]
    line = getattr(node, "lineno", None) or placed[0].lineno
    last = max([line] + [each.end_lineno for each in placed]) if blocks(node) else node.end_lineno
    return {
        "line": line,
        "last": last,
        "form": hashlib.sha256(ascii((where, type(node).__name__, texts)).encode()).hexdigest()[:20],
        "runs": runs and type(node).__name__ not in SILENT,
        "uses": sorted({name for part in parts for name in uses_in(part, own, receiver)}),
        "literals": [value for part in parts for value in literals_in(part)][:500],
        "patterns": [text for part in parts for text in patterns_in(part)],
    }


def steps_below(node, where, *how):
    for name, block in blocks(node):
        for each in block:
            yield step(each, where + name[0], *how)
            yield from steps_below(each, where + name[0], *how)


def parameters(arguments):
    placed = [(each, "positional") for each in arguments.posonlyargs]
    placed += [(each, "either") for each in arguments.args]
    needed = len(placed) - len(arguments.defaults)
    found = [(each, kind, at >= needed) for at, (each, kind) in enumerate(placed)]
    found += [(arguments.vararg, "rest", True), (arguments.kwarg, "keywords", True)]
    found += [(each, "keyword", bool(d)) for each, d in zip(arguments.kwonlyargs, arguments.kw_defaults)]
    return [{"name": each.arg, "kind": kind, "optional": may} for each, kind, may in found if each]


def decorators(node):
    return [name for each in node.decorator_list if (name := dotted(getattr(each, "func", each)))]


def imported(node):
    """Each name that an import binds, with the module and the name there."""
    for each in node.names:
        if isinstance(node, ast.ImportFrom):
            yield each.asname or each.name, "." * node.level + (node.module or ""), each.name
        else:
            top = each.name.split(".")[0]
            yield each.asname or top, each.name if each.asname else top, ""


class Module:
    def __init__(self):
        self.definitions, self.stars, self.all = {}, [], None

    def define(self, name, kind, steps, **more):
        """A name that is bound twice keeps the statements of both, and stays a function."""
        known = self.definitions.setdefault(name, {"name": name, "steps": []})
        if known.get("kind") in (None, "alias", "value") and (kind, known.get("kind")) != ("alias",) * 2:
            known.update(kind=kind, **more)
        elif kind == known["kind"] == "function":
            known.update(more)
        known["steps"] += steps

    def function(self, node, owner, around):
        marks, formals = decorators(node), parameters(node.args)
        bound = bool(owner) and "staticmethod" not in marks
        receiver = formals.pop(0)["name"] if bound and formals and formals[0]["kind"] != "rest" else None
        steps = [step(node, own={receiver}), *steps_below(node, "", True, bound_in(node), receiver)]
        kind = "method" if bound and "classmethod" not in marks else "function"
        self.define(owner + node.name, kind, steps + around, parameters=formals, decorators=marks)

    def klass(self, node, owner, around):
        name, first = owner + node.name, step(node)
        assigned = [each for each in node.body if isinstance(each, ast.Assign)]
        fields = [each for each in assigned if isinstance(each.targets[0], ast.Name)]
        formals = [
            {"name": each.targets[0].id, "kind": "either", "optional": getattr(each.value, "value", 0) is not ...}
            for each in fields
            if each.is_field
        ]
        # A dataclass or an enum is made of its fields, in their order.
        if node.bases or node.decorator_list:
            first["uses"] += ["self." + each.targets[0].id for each in fields]
            first["form"] += ",".join(each.targets[0].id + ":" * each.is_field for each in fields)
        bases = [base for base in map(dotted, node.bases) if base]
        more = {"parameters": formals} if formals else {}
        self.define(name, "class", [first] + around, bases=bases, decorators=decorators(node), **more)
        self.block(node.body, name + ".", [])

    def assignment(self, node, owner, around):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = [each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)]
        names = [each.id for each in names if isinstance(each.ctx, ast.Store)]
        if names == ["__all__"]:
            listed = [getattr(each, "value", None) for each in getattr(node.value, "elts", [None])]
            known = all(isinstance(each, str) for each in listed) and self.all is not False
            self.all = (self.all or []) + listed if known else False
            return True
        value, made = node.value, step(node)
        simple = isinstance(node, ast.Assign) and all(isinstance(each, ast.Name) for each in targets)
        made["uses"] = sorted(set(uses_in(value, (), None)))
        if owner:
            made["uses"] += [owner + use for use in made["uses"] if use[0] != "."]
        for name in names:
            kind, more = "value", {}
            if simple and isinstance(value, ast.Lambda):
                kind, made["runs"] = "method" if owner else "function", True
                more = {"parameters": parameters(value.args)[bool(owner) :]}
            elif simple and dotted(value) and dotted(value) != name:
                inside = owner if owner + dotted(value) in self.definitions else ""
                kind, more = "alias", {"to": {"name": inside + dotted(value)}}
            elif simple and isinstance(value, ast.Call) and not (owner or name.isupper()):
                kind = "made" if self.makes_function(value) else "value"
            self.define(owner + name, kind, [made] + around, **more)
        return bool(names)

    def makes_function(self, call):
        def is_function(node):
            known = self.definitions.get(dotted(node), {})
            return isinstance(node, ast.Lambda) or known.get("kind") == "function"

        wraps = any(map(is_function, call.args)) or last_name(call.func) == "partial"
        return wraps or is_function(call.func)

    def imports(self, node, around):
        for local, module, name in imported(node):
            if name == "*":
                self.stars.append(module)
            elif module.split(".")[0] not in ("typing", "typing_extensions", "__future__"):
                made = {**step(node), "form": module + ":" + name}
                self.define(local, "alias", [made] + around, to={"module": module, "name": name})

    def block(self, body, owner, around):
        """`around` holds the headers of the conditions and loops that enclose `body`."""
        for node in body:
            if isinstance(node, FUNCTIONS):
                self.function(node, owner, around)
            elif isinstance(node, ast.ClassDef):
                self.klass(node, owner, around)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                self.imports(node, around)
            elif isinstance(node, ast.If) and "id='__name__'" in ast.dump(node.test):
                self.define("(main)", "code", [step(node), *steps_below(node, "")])
            elif blocks(node):
                for name, block in blocks(node):
                    self.block(block, owner, around + [step(node, name)])
            elif not (isinstance(node, (ast.Assign, ast.AugAssign)) and self.assignment(node, owner, around)):
                self.define(owner[:-1] or "(module)", "code", around + [step(node)])


def outline(tree):
    module, tree = Module(), Untyped().visit(tree)
    module.block(tree.body, "", [])
    names = set(module.definitions)
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            # An import inside a function counts as the module's, for want of a finer scope.
            if not any(local in names or local == "*" for local, _, _ in imported(node)):
                module.imports(node, [])
    found = {"definitions": list(module.definitions.values()), "stars": module.stars}
    return {**found, "all": module.all} if isinstance(module.all, list) else found
