"""Speaks the worker protocol for Python functions."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import platform
import sys
import traceback
from typing import Any, cast

from . import clock, guards
from .arguments import Arguments
from .cache import Cache
from .calling import Run, outcome_of
from .describing import describe
from .effects import Effects
from .kinds import describe_type
from .lines import Lines, lines_under
from .loading import Function, NoFunction, import_file
from .own import Project
from .probes import Probes, load_through
from .values import Unrepresentable, dumps


class Worker:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.root, self.mark = settings["root"], settings["mark"]
        Project.root, self.effects = self.root, Effects(settings["scratch"])
        # Copies, so that a function may do as it likes with descriptors 0 and 1.
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        guards.Watch.descriptors = self.requests.fileno(), self.replies.fileno()
        self.stdout = sys.stdout
        self.functions: dict[tuple[str, str], tuple[Function, Lines]] = {}
        # The probes that ran in the case at hand, and those that ran while modules were loaded.
        self.ran: set[int] = set()
        self.on_import: set[int] = set()
        probes = Probes(self.root, settings["probes"], self.ran.add)
        load_through(Cache(self.root, settings["scratch"], probes).code_of)

    def say(self, reply: dict[str, Any], mark: str) -> None:
        self.replies.write((mark + dumps(reply) + "\n").encode())
        self.replies.flush()

    def load(self, request: dict[str, Any]) -> dict[str, Any]:
        path, name = request["path"], request["function"]
        self.ran.clear()
        clock.reset()
        try:
            module = import_file(path, self.root)
            self.on_import |= self.ran
            function = Function(module, name, self.root)
        except NoFunction:
            return {"problem": "no function"}
        except BaseException as error:  # noqa: BLE001 (the user's code may raise anything)
            last = traceback.format_exception_only(type(error), error)[-1].strip()
            if isinstance(error, SyntaxError):
                last += f" (line {error.lineno})"
            return {"problem": "does not load", "reason": last}
        self.functions[path, name] = function, lines_under(self.root)
        description = {}
        # A function whose source defeats the description can still be called.
        with contextlib.suppress(Exception):
            description = describe(function) if request["describe"] else {}
        self.effects.log.clear()
        return {"description": description, "ran": sorted(self.on_import)}

    def type(self, request: dict[str, Any]) -> dict[str, Any]:
        function = self.functions[request["path"], request["function"]][0]
        with contextlib.suppress(Exception):
            return {"type": describe_type(request["type"], function)}
        return {}

    def callee(self, home: str, call: str) -> Any:
        """What a step calls, which the host has loaded if it could."""
        path, _, name = call.rpartition(":")
        key = (os.path.realpath(os.path.join(self.root, path)) if path else home, name)
        if key not in self.functions:
            raise Unrepresentable(f"there is no {call}")
        return self.functions[key][0].call

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        function, lines = self.functions[request["path"], request["function"]]
        tracer = lines if request["coverage"] else None
        reached: dict[str, int] = {}
        find, now = functools.partial(self.callee, request["path"]), clock.real_time()
        stop = now + request["budgetMs"] / 1000
        guards.Watch.on_slow_import = lambda: self.say({"importing": True}, self.mark)
        for at, case in enumerate(request["cases"]):
            sys.stdout, began = self.stdout, clock.real_time()
            self.ran.clear()
            arguments = Arguments(function.find_class, self.effects, request.get("stored", False))
            run = Run(function, find, arguments, tracer)
            outcome = outcome_of(run, case, request["timeoutMs"] / 1000)
            now = clock.real_time()
            reply = {"outcome": outcome, "ms": round((now - began) * 1000, 3)}
            if self.ran:
                reply["ran"] = list(self.ran)
            if run.handles:
                reply["handles"] = run.handles
            if tracer and clock.Clock.reads and len(case.get("steps", ())) > 1:
                reply["timed"] = True
            self.say(reply, self.mark)
            if outcome["kind"] == "refused":
                lines.forget()
            if lines.new:
                reached.update(dict.fromkeys(lines.take(), at))
            if outcome["kind"] in ("timed out", "crashed") or now > stop:
                break
        guards.Watch.on_slow_import = bool
        return {"done": True, "reached": reached}


def main() -> None:
    with open(sys.argv.pop(), encoding="utf-8") as file:
        settings = json.load(file)
    del sys.path[0]
    cast(Any, sys.stdout).reconfigure(newline="\n")
    worker, guard = Worker(settings), os.environ.pop("CROSSCHECK_GUARD", "hooks")
    guards.install(settings["memoryBytes"], settings["scratch"], guard == "kernel")
    os.environ["TMPDIR"] = os.environ["TEMP"] = worker.effects.folders[1]
    worker.effects.listen()
    clock.install()
    runtime = {"runtime": platform.python_implementation(), "version": platform.python_version()}
    worker.say({"protocol": 1, "mark": worker.mark, "guard": guard, **runtime}, "")
    for line in worker.requests:
        request = json.loads(line)
        worker.say(getattr(worker, request["op"])(request), worker.mark)
    # A thread that a function left running must not keep the process.
    os._exit(0)
