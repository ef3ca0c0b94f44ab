"""What a case does besides answering: calls of stand-ins, logs, warnings, and changes to files."""

from __future__ import annotations

import logging
import os
import shutil
import sys
import warnings
import zlib
from typing import Any

from .clock import Clock
from .guards import Watch
from .own import own_path
from .views import Asking

MAX_EFFECTS, MAX_BYTES = 200, 100_000
# A shorter wait only lets other work have its turn.
LEAST_WAIT = 0.01


def files_in(folder: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for parent, _, names in os.walk(folder):
        if parent != folder:
            found[os.path.relpath(parent, folder).replace(os.sep, "/") + "/"] = ""
        for path in (os.path.join(parent, name) for name in names):
            with open(path, "rb") as file:
                data = file.read(MAX_BYTES)
            name = os.path.relpath(path, folder).replace(os.sep, "/")
            found[name] = data.decode(errors="backslashreplace")
    return found


class Effects:
    def __init__(self, scratch: str) -> None:
        self.folders = [os.path.join(scratch, name) for name in ("files", "tmp")]
        self.log: list[Any] = []
        # A digest of the effects that there is no room for.
        self.rest = 0
        self.given: dict[str, str] = {}
        for folder in self.folders:
            os.makedirs(folder, exist_ok=True)

    def note_wait(self) -> None:
        """Notes how long the case has waited since its last effect."""
        waited, Clock.waited = Clock.waited, 0
        if waited >= LEAST_WAIT:
            self.add({"waited": round(waited * 1000)})

    def add(self, effect: dict[str, Any]) -> None:
        if Asking.now:
            return
        self.note_wait()
        if len(self.log) < MAX_EFFECTS:
            self.log.append(effect)
        else:
            self.rest = zlib.crc32(repr(effect).encode(), self.rest)

    def file(self, name: str, text: str | None) -> str:
        """The path of a file that a case names. The first `text` given for it is written there."""
        path = os.path.join(self.folders[0], name)
        if text is not None and name not in self.given:
            with open(path, "wb") as file:
                self.given[name] = text
                file.write(text.encode())
        return path

    def take(self) -> list[Any]:
        """The effects so far, which end with the files that are no longer as they were given."""
        log = self.log + ([{"further": f"{self.rest:08x}"}] if self.rest else [])
        if not Watch.wrote:
            return log
        before, after = self.given, files_in(self.folders[0])
        changed = sorted(name for name in {*before, *after} if before.get(name) != after.get(name))
        return log + [{"file": name, "text": after.get(name)} for name in changed]

    def clear(self) -> None:
        self.log, self.rest, self.given, Asking.now = [], 0, {}, False
        if Watch.wrote:
            Watch.tidying = True
            for folder in self.folders:
                shutil.rmtree(folder, ignore_errors=True)
                os.makedirs(folder, exist_ok=True)
            Watch.tidying = Watch.wrote = False

    def listen(self) -> None:
        """To what the project itself logs, from INFO up, and warns of."""
        handle, warn = logging.Logger.callHandlers, warnings.warn

        def handled(logger: logging.Logger, record: logging.LogRecord) -> None:
            if record.levelno >= logging.INFO and own_path(record.pathname):
                self.add({"logged": record.levelname, "text": record.getMessage()})
            handle(logger, record)

        def warned(
            message: Any, category: Any = None, stacklevel: int = 1, *more: Any, **named: Any
        ) -> None:
            if own_path(sys._getframe(1).f_code.co_filename):
                kind = type(message) if isinstance(message, Warning) else category or UserWarning
                self.add({"logged": kind.__name__, "text": str(message)})
            warn(message, category, stacklevel + 1, *more, **named)

        logging.root.setLevel(logging.INFO)
        logging.Logger.callHandlers = handled  # type: ignore[method-assign, assignment]
        # A warning is shown with its line, and only the first time. The case may capture that.
        vars(warnings).update(warn=warned, showwarning=lambda *_, **__: None)
