"""Speaks the worker protocol for Python functions."""
import json
import os
import platform
import sys
import time
import traceback

from . import guards
from .calling import outcome_of
from .describing import describe
from .lines import Lines
from .loading import Function, NoFunction, import_file
from .shadows import redirect
from .values import dumps


class Worker:
    def __init__(self, settings):
        self.root, self.mark = settings["root"], settings["mark"]
        # Copies, so that a function may do as it likes with descriptors 0 and 1.
        self.requests, self.replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")
        self.stdout, self.lines, self.functions = sys.stdout, Lines(self.root), {}

    def say(self, reply, mark):
        self.replies.write((mark + dumps(reply) + "\n").encode())
        self.replies.flush()

    def load(self, request):
        path, name = request["path"], request["function"]
        try:
            function = self.functions[path, name] = Function(import_file(path, self.root), name)
        except NoFunction:
            return {"problem": "no function"}
        except BaseException as error:
            last = traceback.format_exception_only(type(error), error)[-1].strip()
            if isinstance(error, SyntaxError):
                last += " (line %s)" % error.lineno
            return {"problem": "does not load", "reason": last}
        try:
            return {"description": describe(function) if request["describe"] else {}}
        except Exception:
            # A function whose source defeats the description can still be called.
            return {"description": {}}

    def call(self, request):
        function = self.functions[request["path"], request["function"]]
        lines, reached = self.lines if request["coverage"] else None, {}
        now = time.perf_counter()
        stop = now + request["budgetMs"] / 1000
        for at, case in enumerate(request["cases"]):
            sys.stdout, began = self.stdout, time.perf_counter()
            outcome = outcome_of(function, case, request["timeoutMs"] / 1000, lines)
            now = time.perf_counter()
            self.say({"outcome": outcome, "ms": round((now - began) * 1000, 3)}, self.mark)
            if outcome["kind"] == "refused":
                self.lines.forget()
            if self.lines.new:
                reached.update(dict.fromkeys(self.lines.take(), at))
            if outcome["kind"] in ("timed out", "crashed") or now > stop:
                break
        return {"done": True, "reached": reached}


def main():
    settings = json.loads(sys.argv.pop())
    sys.path[:1] = settings["importPaths"]
    if "origin" in settings:
        redirect(settings["origin"], settings["root"])
    sys.stdout.reconfigure(newline="\n")
    worker = Worker(settings)
    guards.install(settings["memoryBytes"])
    runtime = {"runtime": platform.python_implementation(), "version": platform.python_version()}
    worker.say({"protocol": 1, "mark": worker.mark, **runtime}, "")
    for line in worker.requests:
        request = json.loads(line)
        worker.say((worker.load if request["op"] == "load" else worker.call)(request), worker.mark)
    # A thread that a function left running must not keep the process.
    os._exit(0)
