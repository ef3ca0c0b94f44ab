"""Answers one request, on standard input, for outlines or for calls. It imports none of the user's code."""
import ast
import json
import sys
import warnings

from .calls import calls_in
from .outline import outline


def read(path):
    try:
        with open(path, "rb") as file:
            return outline(ast.parse(file.read()))
    except SyntaxError as error:
        reason = "line %s: %s" % (error.lineno or 1, error.msg)
    except (ValueError, OSError, RecursionError, MemoryError) as error:
        reason = str(error) or type(error).__name__
    return {"definitions": [], "stars": [], "error": reason}


def main():
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(5000)
    request = json.load(sys.stdin.buffer)
    if "files" in request:
        answer = [read(path) for path in request["files"]]
    else:
        answer = [calls_in(pieces, set(request["names"])) for pieces in request["snippets"]]
    json.dump(answer, sys.stdout)
