"""Tells the project's own code from its dependencies', and names its classes."""

from __future__ import annotations

import functools
import os
import re
import sys
from typing import Any

# The special methods that callers use, through an operator or a built-in function.
OPERATORS = re.compile(
    r"__((get|set|del)item|contains|call|len|iter|next|bool|str|repr|enter|eq|lt|add|sub|mul|or|and)__"
)
TESTS = re.compile(r"(^|/)(tests?/|test_[^/]*$|conftest\.py$)|_test\.py$")


class Project:
    root = ""


@functools.cache
def own_path(file: str | None) -> str:
    """A file's path from the root, or nothing if it is not the project's source."""
    root, file = os.path.join(Project.root, ""), os.path.realpath(file or "/")
    path = file[len(root) :].replace(os.sep, "/")
    is_own = Project.root and file.startswith(root) and file.endswith(".py")
    return path if is_own and "-packages/" not in path else ""


def type_of(kind: type) -> str:
    """`PATH:NAME` of one of the project's classes, or nothing."""
    path = own_path(getattr(sys.modules.get(kind.__module__), "__dict__", {}).get("__file__"))
    return path and f"{path}:{kind.__name__}"


def type_of_function(function: Any) -> str:
    """`PATH:LINE:0` of one of the project's functions, or nothing."""
    code = getattr(function, "__code__", None)
    path = own_path(code.co_filename) if code else ""
    return path and code and f"{path}:{code.co_firstlineno}:0" or ""


def is_public(name: str) -> bool:
    return not name.startswith("_") or bool(OPERATORS.fullmatch(name))
