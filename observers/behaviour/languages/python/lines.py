"""Finds the lines of a tree that a call is the first to reach."""

from __future__ import annotations

import dis
import os
import sys
from types import CodeType, FrameType
from typing import Any

# Tracing is slow, so it stops for a call that has run this many lines and found none new.
PATIENCE = 3000


class Lines:
    def __init__(self, root: str) -> None:
        self.root = os.path.join(root, "")
        # By the code's id, since hashing code is slow. `codes` keeps each id from being used again.
        self.unseen: dict[int, set[int]] = {}
        self.codes: list[CodeType] = []
        self.new: list[tuple[set[int], str, int]] = []
        self.patience = 0

    def lines_of(self, code: CodeType) -> set[int]:
        path = code.co_filename
        if not path.startswith(self.root) or "site-packages" in path[len(self.root) :]:
            return set()
        lines = {line for _, line in dis.findlinestarts(code) if line}
        # The line of `def` is never run.
        return lines - {code.co_firstlineno} or lines

    def on_call(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        code = frame.f_code
        key = id(code)
        if key not in self.unseen:
            self.codes.append(code)
            self.unseen[key] = self.lines_of(code)
        self.spend()
        return self.on_line if self.unseen[key] else None

    def on_line(self, frame: FrameType, event: str, _argument: Any) -> Any:
        code, line = frame.f_code, frame.f_lineno
        unseen = self.unseen[id(code)]
        if event == "line" and line in unseen:
            unseen.remove(line)
            path = code.co_filename[len(self.root) :].replace(os.sep, "/")
            self.new.append((unseen, path, line))
            self.patience = PATIENCE
        self.spend()
        return self.on_line

    def spend(self) -> None:
        self.patience -= 1
        if self.patience < 0:
            sys.settrace(None)

    def start(self) -> None:
        self.patience = PATIENCE
        sys.settrace(self.on_call)

    def take(self) -> list[str]:
        new, self.new = self.new, []
        return [f"{path}:{line}" for _, path, line in new]

    def forget(self) -> None:
        """A call that was refused has checked none of its lines."""
        while self.new:
            unseen, _, line = self.new.pop()
            unseen.add(line)
