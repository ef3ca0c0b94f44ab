"""Inside the repository's own tests: writes down the arguments that some functions are given."""

from __future__ import annotations

import contextlib
import dis
import inspect
import os
import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .values import dumps
from .values import encode_argument as encode

MOST_CASES, MOST_CALLS, LONGEST = 200, 5000, 10_000
RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def is_resumed(frame: FrameType) -> bool:
    if not frame.f_code.co_flags & RESUMABLE:
        return False
    steps = dis.get_instructions(frame.f_code)
    return frame.f_lasti > next((step.offset for step in steps if step.opname == "RESUME"), -1)


def case_of(frame: FrameType, takes_no_receiver: Callable[[list[Any]], bool]) -> dict[str, Any]:
    code, given = frame.f_code, frame.f_locals
    names, rest, keywords = inspect.getargs(code)
    args = [given[name] for name in names[: code.co_argcount]] + list(given.get(rest or "", ()))
    kwargs = {
        **{name: given[name] for name in names[code.co_argcount :]},
        **given.get(keywords or "", {}),
    }
    if takes_no_receiver(args):
        del args[0]
    return {"args": encode(args), "kwargs": {name: encode(value) for name, value in kwargs.items()}}


class Capture:
    def __init__(self, functions: list[list[str]], folder: str) -> None:
        self.functions, self.folder, self.calls = functions, folder, [0] * len(functions)
        self.codes: dict[tuple[str, CodeType], int | None] = {}
        self.seen: list[set[str]] = [set() for _ in functions]

    def place_of(self, code: CodeType) -> int | None:
        """Which of the functions a code object is. Before Python 3.11 only its last name tells."""
        own = getattr(code, "co_qualname", None)
        for at, (path, name) in enumerate(self.functions):
            names = (name, name + ".__init__")
            named = own in names if own else code.co_name == name.split(".")[-1]
            if named and os.path.realpath(code.co_filename) == path:
                return at
        return None

    def on_event(self, frame: FrameType, event: str, _argument: Any) -> None:
        if event != "call":
            return
        code = frame.f_code
        key = (code.co_filename, code)
        if key not in self.codes:
            self.codes[key] = self.place_of(code)
        at = self.codes[key]
        if at is None or len(self.seen[at]) >= MOST_CASES or self.calls[at] >= MOST_CALLS:
            return
        self.calls[at] += 1
        # What is not data is no case, and the test must go on.
        with contextlib.suppress(Exception):
            if not is_resumed(frame):
                self.keep(at, frame)

    def keep(self, at: int, frame: FrameType) -> None:
        name, code = self.functions[at][1], frame.f_code

        def takes_no_receiver(args: list[Any]) -> bool:
            constructs = code.co_name == "__init__" and not name.endswith("__init__")
            return constructs or ("." in name and bool(args) and inspect.isclass(args[0]))

        line = dumps([at, case_of(frame, takes_no_receiver)])
        if len(line) <= LONGEST and line not in self.seen[at]:
            self.seen[at].add(line)
            with open(os.path.join(self.folder, f"{os.getpid()}.calls"), "a") as file:
                file.write(line + "\n")


def capture(functions: list[list[str]], folder: str) -> None:
    on_event = Capture(functions, folder).on_event
    threading.setprofile(on_event)
    sys.setprofile(on_event)
