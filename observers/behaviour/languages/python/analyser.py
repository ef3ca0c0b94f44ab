"""Answers one request, on standard input, for the host. It imports none of the user's code."""

from __future__ import annotations

import ast
import json
import sys
import warnings
from typing import Any

from .calls import calls_in
from .outline import outline


def read(path: str) -> dict[str, Any]:
    try:
        with open(path, "rb") as file:
            return outline(ast.parse(file.read()))
    except SyntaxError as error:
        reason = f"line {error.lineno or 1}: {error.msg}"
    except (ValueError, OSError, RecursionError, MemoryError) as error:
        reason = str(error) or type(error).__name__
    return {"definitions": [], "stars": [], "error": reason}


def modules_of(distribution: str) -> list[str]:
    """The names by which an installed package is imported, as `yaml` for PyYAML."""
    from importlib import metadata

    try:
        files = metadata.files(distribution) or []
    except metadata.PackageNotFoundError:
        files = []
    return sorted({file.parts[0].split(".")[0] for file in files if file.suffix in (".py", ".so")})


def main() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(5000)
    request = json.load(sys.stdin.buffer)
    answer: list[Any]
    if "files" in request:
        answer = [read(path) for path in request["files"]]
    elif "distributions" in request:
        answer = [modules_of(name) for name in request["distributions"]]
    else:
        answer = [calls_in(pieces, set(request["names"])) for pieces in request["snippets"]]
    json.dump(answer, sys.stdout)
