"""Removes from a syntax tree what does not run, so that an edit of it is no change."""

import ast

from .syntax import FUNCTIONS, Node, dotted, last_name

TYPING = {
    "TypeVar",
    "ParamSpec",
    "TypeVarTuple",
    "NewType",
    "Union",
    "Optional",
    "Literal",
    "Callable",
}
TYPING |= {
    "Annotated",
    "List",
    "Dict",
    "Tuple",
    "Set",
    "Type",
    "Sequence",
    "Mapping",
    "Iterable",
    "list",
    "dict",
    "tuple",
}


class Untyped(ast.NodeTransformer):
    """Removes what does not run: docstrings, hints, overloads and casts."""

    def visit_Expr(self, node: Node) -> Node:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Pass(self, node: Node) -> Node:
        return None

    visit_TypeAlias = visit_Pass

    def visit_Constant(self, node: Node) -> Node:
        node.kind = None
        return node

    def visit_arg(self, node: Node) -> Node:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: Node) -> Node:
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

    def visit_ClassDef(self, node: Node) -> Node:
        bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
        is_type = any(last_name(base) in ("Protocol", "TypedDict") for base in bases)
        if is_type and not any(isinstance(each, FUNCTIONS) for each in node.body):
            return None
        node.bases, node.type_params = [each for each in bases if last_name(each) != "Generic"], []
        for each in node.body:
            each.is_field = bool(node.bases or node.decorator_list)
            # A base class may check its fields by their hints.
            each.is_checked = any(last_name(base) != "NamedTuple" for base in node.bases)
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: Node) -> Node:
        is_field = getattr(node, "is_field", False)
        if "TypeAlias" in ast.dump(node.annotation) or not (node.value or is_field):
            return None
        plain: Node = ast.Assign([node.target], node.value or ast.Constant(...))
        plain.is_field = is_field and "ClassVar" not in ast.dump(node.annotation)
        plain.type_comment = ast.dump(node.annotation) if getattr(node, "is_checked", 0) else None
        return self.generic_visit(ast.copy_location(plain, node))

    def visit_Assign(self, node: Node) -> Node:
        node.is_field = False
        if isinstance(node.value, ast.Subscript) and last_name(node.value.value) in TYPING:
            return None if node.col_offset == 0 else self.generic_visit(node)
        maker = last_name(getattr(node.value, "func", None))
        return (
            None if maker in ("TypeVar", "ParamSpec", "TypeVarTuple") else self.generic_visit(node)
        )

    def visit_If(self, node: Node) -> Node:
        self.generic_visit(node)
        return node.orelse if last_name(node.test) == "TYPE_CHECKING" else node

    def visit_Call(self, node: Node) -> Node:
        self.generic_visit(node)
        is_cast = dotted(node.func) in ("cast", "typing.cast", "t.cast") and len(node.args) == 2
        return node.args[1] if is_cast else node
