"""Inside the repository's own tests: writes down the arguments that some functions are given."""
import dis
import inspect
import json
import os
import sys
import threading

from .shadows import redirect
from .values import dumps, encode_argument as encode

MOST_CASES, MOST_CALLS, LONGEST = 200, 5000, 10_000
RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def is_resumed(frame):
    if not frame.f_code.co_flags & RESUMABLE:
        return False
    steps = dis.get_instructions(frame.f_code)
    return frame.f_lasti > next((step.offset for step in steps if step.opname == "RESUME"), -1)


def case_of(frame, takes_no_receiver):
    code, given = frame.f_code, frame.f_locals
    names, rest, keywords = inspect.getargs(code)
    args = [given[name] for name in names[: code.co_argcount]] + list(given.get(rest, ()))
    kwargs = {**{name: given[name] for name in names[code.co_argcount :]}, **given.get(keywords, {})}
    if takes_no_receiver(args):
        del args[0]
    return {"args": encode(args), "kwargs": {name: encode(value) for name, value in kwargs.items()}}


class Capture:
    def __init__(self, functions, folder):
        self.functions, self.folder, self.codes = functions, folder, {}
        self.seen, self.calls = [set() for _ in functions], [0] * len(functions)

    def place_of(self, code):
        """Which of the functions a code object is. Before Python 3.11 only its last name tells."""
        own = getattr(code, "co_qualname", None)
        for at, (path, name) in enumerate(self.functions):
            names = (name, name + ".__init__")
            named = own in names if own else code.co_name == name.split(".")[-1]
            if named and os.path.realpath(code.co_filename) == path:
                return at
        return None

    def on_event(self, frame, event, _argument):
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
        try:
            if not is_resumed(frame):
                self.keep(at, frame)
        except Exception:
            # What is not data is no case, and the test must go on.
            pass

    def keep(self, at, frame):
        name, code = self.functions[at][1], frame.f_code

        def takes_no_receiver(args):
            constructs = code.co_name == "__init__" and not name.endswith("__init__")
            return constructs or ("." in name and args and inspect.isclass(args[0]))

        line = dumps([at, case_of(frame, takes_no_receiver)])
        if len(line) <= LONGEST and line not in self.seen[at]:
            self.seen[at].add(line)
            with open(os.path.join(self.folder, "%d.jsonl" % os.getpid()), "a") as file:
                file.write(line + "\n")


def start(path):
    with open(path, encoding="utf-8") as file:
        settings = json.load(file)
    redirect(settings["origin"], settings["root"])
    if settings["functions"]:
        capture = Capture(settings["functions"], settings["folder"])
        threading.setprofile(capture.on_event)
        sys.setprofile(capture.on_event)
