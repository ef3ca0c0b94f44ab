"""Finds the lines of a tree that a call is the first to reach."""

from __future__ import annotations

import dis
import os
import sys
from types import CodeType, FrameType
from typing import Any

# Tracing is slow, so it stops for a call that has run this many lines and found none new.
PATIENCE = 3000
MONITORING: Any = getattr(sys, "monitoring", None)
# A number that `sys.monitoring` does not keep for debuggers, coverage or profilers.
TOOL = 4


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

    def unseen_in(self, code: CodeType) -> set[int]:
        key = id(code)
        if key not in self.unseen:
            self.codes.append(code)
            self.unseen[key] = self.lines_of(code)
        return self.unseen[key]

    def note(self, code: CodeType, line: int) -> None:
        unseen = self.unseen_in(code)
        if line in unseen:
            unseen.remove(line)
            path = code.co_filename[len(self.root) :].replace(os.sep, "/")
            self.new.append((unseen, path, line))
            self.patience = PATIENCE

    def on_call(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        self.spend()
        return self.on_line if self.unseen_in(frame.f_code) else None

    def on_line(self, frame: FrameType, event: str, _argument: Any) -> Any:
        if event == "line":
            self.note(frame.f_code, frame.f_lineno)
        self.spend()
        return self.on_line

    def spend(self) -> None:
        self.patience -= 1
        if self.patience < 0:
            sys.settrace(None)

    def start(self) -> None:
        self.patience = PATIENCE
        sys.settrace(self.on_call)

    def stop(self) -> None:
        if sys.gettrace():
            sys.settrace(None)

    def take(self) -> list[str]:
        new, self.new = self.new, []
        return [f"{path}:{line}" for _, path, line in new]

    def forget(self) -> None:
        """A call that was refused has checked none of its lines."""
        while self.new:
            unseen, _, line = self.new.pop()
            unseen.add(line)


class MonitoredLines(Lines):
    """From Python 3.12, starting a trace costs more than a small call, and a line can report once."""

    # The one for which lines are switched off as they report. With none, all have to report again.
    current: MonitoredLines | None = None
    is_on = False

    def on_report(self, code: CodeType, line: int) -> Any:
        if self.is_on:
            self.note(code, line)
        elif line in self.unseen_in(code):
            MonitoredLines.current = None
        return MONITORING.DISABLE

    def start(self) -> None:
        if MonitoredLines.current is not self:
            MonitoredLines.current = self
            if not MONITORING.get_tool(TOOL):
                MONITORING.use_tool_id(TOOL, "crosscheck")
            MONITORING.register_callback(TOOL, MONITORING.events.LINE, self.on_report)
            MONITORING.set_events(TOOL, MONITORING.events.LINE)
            MONITORING.restart_events()
        self.is_on = True

    def stop(self) -> None:
        self.is_on = False

    def forget(self) -> None:
        if self.new:
            MonitoredLines.current = None
        super().forget()


def lines_under(root: str) -> Lines:
    return MonitoredLines(root) if MONITORING else Lines(root)
