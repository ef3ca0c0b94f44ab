"""What a function's source says about its inputs: parameters, doctests and literals."""
import ast
import enum
import inspect
import re
import sys

from . import guards
from .hints import ANY, FUNCTIONS, last_name, parse, shape
from .values import Unrepresentable, dumps, encode, encode_argument

KINDS = ("positional", "either", "rest", "keyword", "keywords")
MAX_LITERALS, MAX_LITERAL_LENGTH = 500, 200
MATCHERS = "compile match fullmatch search findall finditer split sub subn".split()
ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.Constant, ast.operator, ast.unaryop)


def definition_of(call, module):
    """The file that defines a callable, and its syntax there."""
    call = inspect.unwrap(call.__init__ if inspect.isclass(call) else call)
    code = getattr(call, "__code__", None)
    if code is None:
        return module.__file__, None
    for node in ast.walk(parse(code.co_filename)):
        if isinstance(node, FUNCTIONS) and node.name == code.co_name:
            if code.co_firstlineno in [each.lineno for each in [node] + node.decorator_list]:
                return code.co_filename, node
    return code.co_filename, None


def lookup_parameters(kind):
    """An enum is called with a member's value, whatever its signature says."""
    values = {"kind": "literal", "values": [encode(member.value) for member in kind]}
    return [{"name": "value", "kind": "positional", "optional": False, "shape": values}]


def parameters(function, path, node):
    if isinstance(function.call, enum.EnumMeta) and len(function.call):
        return lookup_parameters(function.call)
    options = {}
    if sys.version_info >= (3, 14):
        import annotationlib

        options["annotation_format"] = annotationlib.Format.STRING
    try:
        signature = inspect.signature(function.call, **options)
    except (TypeError, ValueError):
        return None
    arguments = [each for each in ast.walk(node.args) if isinstance(each, ast.arg)] if node else []
    hints, found = {each.arg: each.annotation for each in arguments}, []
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


def evaluate(node, scope):
    return eval(compile(ast.Expression(node), "<doctest>", "eval"), scope)


def calls_in(source, function, scope):
    name = function.name.split(".")[-1]
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and last_name(node.func) == name:
            given = [node.func.value, *node.args] if function.receiver else node.args
            args = evaluate(ast.copy_location(ast.List(given, ast.Load()), node), scope)
            kwargs = {word.arg: encode_argument(evaluate(word.value, scope)) for word in node.keywords}
            if None not in kwargs:
                yield {"args": encode_argument(args), **({"kwargs": kwargs} if kwargs else {})}
    if isinstance(tree.body[0], (ast.Assign, ast.Import, ast.ImportFrom)):
        exec(source, scope)


def examples(function):
    found, scope = [], dict(vars(function.module))
    for text in (function.call.__doc__, function.module.__doc__):
        for prompt in re.findall(r">>> *(.+(?:\n *\.\.\. .*)*)", text or ""):
            source = re.sub(r"\n *\.\.\. ", "\n", prompt)
            try:
                guards.limited(lambda: found.extend(calls_in(source, function, scope)), 0.5)
            except BaseException:
                # An example that does not run is no example.
                pass
    return list({dumps(case): case for case in found}.values())


def constants(tree):
    prose = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    prose |= {id(getattr(node, "annotation", None)) for node in ast.walk(tree)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and id(node) not in prose:
            yield node.value
        elif isinstance(node, (ast.BinOp, ast.UnaryOp)):
            parts = list(ast.walk(node))
            numbers = [part.value for part in parts if isinstance(part, ast.Constant)]
            # So few and so small that no power is costly.
            if all(isinstance(part, ARITHMETIC) for part in parts):
                powers = sum(isinstance(part, (ast.Pow, ast.LShift)) for part in parts)
                if powers < 2 and all(type(n) in (int, float) and n < 10_000 for n in numbers):
                    try:
                        yield guards.limited(lambda: evaluate(node, {}), 0.1)
                    except (ArithmeticError, TypeError, ValueError, guards.Interrupted):
                        pass


def in_tables(value, depth=3):
    if isinstance(value, dict):
        value = list(value.items())
    if not isinstance(value, (list, tuple)):
        yield value
    elif depth:
        for item in value[:100]:
            yield from in_tables(item, depth - 1)


def literals(trees, globals_):
    found = {}
    for value in [value for tree in trees for value in constants(tree)] + globals_:
        small = type(value) is int and value.bit_length() < 1024
        short = type(value) in (str, bytes) and len(value) <= MAX_LITERAL_LENGTH
        if small or short or type(value) is float:
            found.setdefault(repr(value), encode(value))
    return list(found.values())[:MAX_LITERALS]


def patterns(tree, globals_):
    found = [value.pattern for value in globals_ if isinstance(value, re.Pattern)]
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and last_name(node.func) in MATCHERS and node.args:
            if last_name(getattr(node.func, "value", None)) in ("re", "regex"):
                found.append(getattr(node.args[0], "value", None))
    return list(dict.fromkeys(each for each in found if isinstance(each, str)))


def describe(function):
    path, node = definition_of(function.call, function.module)
    scope = getattr(inspect.unwrap(function.call), "__globals__", vars(function.module))
    named = [value for name, value in list(scope.items()) if not name.startswith("__")]
    globals_ = [item for value in named for item in in_tables(value)]
    description = {
        "examples": examples(function),
        "literals": literals([node, parse(path)] if node else [parse(path)], globals_),
        "patterns": patterns(parse(path), globals_),
    }
    found = parameters(function, path, node)
    return description if found is None else {**description, "parameters": found}
