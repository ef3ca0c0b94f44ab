"""`replay_witness.py FILE` runs a witness's code, and shows its last value and its effects."""

import ast
import importlib.metadata
import itertools
import logging
import os
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock


def shown(value: Any, depth: int = 3) -> Any:
    if isinstance(value, (Iterator, list, tuple)):
        return [type(value), *(shown(it, depth) for it in itertools.islice(value, 1000))]
    if isinstance(value, os.PathLike) or not hasattr(value, "__dict__") or depth == 0:
        return value
    fields = {name: shown(it, depth - 1) for name, it in vars(value).items()}
    return [type(value), str(value), fields]


def show(*values: Any) -> None:
    print(re.sub(r"0x[0-9a-f]+|/tmp\w{8}|id='\d+'", "", repr([shown(it) for it in values])))


def main() -> None:
    logging.basicConfig(level=logging.INFO)
    warnings.simplefilter("always")
    vars(mock)["CallableMixin"]._mock_check_sig = lambda _, *args, **named: show(args, named)
    # A checkout lacks the version that a build writes.
    vars(importlib.metadata).update(version=lambda _: "0")
    sys.modules.update({f"{it.name}._version": mock.MagicMock() for it in Path().glob("src/*")})
    *body, last = ast.parse(Path(sys.argv[1]).read_text()).body
    scope: dict[str, Any] = {}
    try:
        is_value = isinstance(last, ast.Expr)
        exec(compile(ast.Module(body if is_value else [*body, last], []), "", "exec"), scope)  # noqa: S102
        if isinstance(last, ast.Expr):
            show(eval(compile(ast.Expression(last.value), "", "eval"), scope))
    except Exception as error:  # noqa: BLE001 (that is an outcome too)
        show(type(error), str(error))
    for path in sorted(scope["folder"].iterdir()) if "folder" in scope else ():
        show(path.name, path.read_bytes())


main()
