"""Prepares and checks the Python sides of bench/replay.ts, with none of the product's code.

    replay_plain.py prepare FILE       prints the rows of FILE, without comments and docstrings
    replay_plain.py FILE ENTRY INPUT   one call, printed as JSON
"""
import ast
import contextlib
import io
import json
import sys


def stripped(source):
    """Parsing drops the comments. A string that stands alone is a docstring, wherever it is."""

    class Strip(ast.NodeTransformer):
        def visit_Expr(self, node):
            alone = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
            return ast.Pass() if alone else node

    return ast.unparse(Strip().visit(ast.parse(source))) + "\n"


def tagged(value):
    if isinstance(value, tuple):
        return {"$": "tuple", "v": [tagged(item) for item in value]}
    if isinstance(value, dict):
        return {"$": "map", "v": [[tagged(key), tagged(item)] for key, item in value.items()]}
    return [tagged(item) for item in value] if isinstance(value, list) else value


def untagged(node):
    makers = {"tuple": tuple, "map": dict, "float": float, "set": set}
    return makers[node["$"]](node["v"]) if "$" in node else node


def precondition(row):
    tree = ast.parse(row["base"])
    entry = next(node for node in tree.body if getattr(node, "name", "") == row["entry"])
    body = row["contract"].strip("\n")
    indent = body[: len(body) - len(body.lstrip())] or "    "
    return f"{row['base']}\ndef valid({ast.unparse(entry.args)}):\n{body}\n{indent}return True\n"


def prepare(row):
    for side, language in ("base", row["language"]), ("head", row.get("head_language", row["language"])):
        if language == "python":
            row[side] = stripped(row[side])
    if row.get("contract", "").strip():
        row["valid"] = precondition(row)
    # As text, since JavaScript would turn 1.0 into 1.
    row["examples"] = [
        json.dumps(each["args"] if each["args"] is not None else tagged(ast.literal_eval(f"[{each['src']}]")))
        for each in row["examples"]
    ]
    return row


def call(path, entry, text):
    scope, printed = {"__name__": "side"}, io.StringIO()
    exec(open(path, encoding="utf-8").read(), scope)
    args = json.loads(text, object_hook=untagged)
    try:
        with contextlib.redirect_stdout(printed):
            value = scope[entry](*args)
    except Exception as error:
        return {"shown": f"threw {type(error).__name__}", "threw": True}
    plain = json.loads(json.dumps([value, args], default=repr), parse_constant=str)
    return {"shown": repr((value, args, printed.getvalue())), "plain": [*plain, printed.getvalue()]}


if sys.argv[1] == "prepare":
    for line in open(sys.argv[2], encoding="utf-8"):
        print(json.dumps(prepare(json.loads(line))))
else:
    getattr(sys, "set_int_max_str_digits", int)(0)
    print(json.dumps(call(*sys.argv[1:])))
