"""Inside the project's own tests: writes down, as steps, the calls that lead to some functions.

Each object is known by the call that made it, and by the tests' later calls on it. A case is a call
together with the history of every object that it needs.
"""

from __future__ import annotations

import contextlib
import dis
import enum
import functools
import inspect
import io
import itertools
import os
import pathlib
import re
import sys
import threading
from time import perf_counter
from types import CodeType, FrameType, FunctionType
from typing import Any

from .lines import MONITORING, TOOL
from .own import TESTS, Project, is_public, own_path, type_of
from .values import Encoder, dumps, tag

MAX_CASES, MAX_STEPS, MAX_ITEMS, MAX_OBJECTS, LONGEST = 150, 30, 400, 50_000, 10_000
# Calls that were seen to execute a changed line have room of their own.
MAX_REACHING = 50
MAX_ANSWERS, MAX_WRAPPERS = 8, 6
TAKES_ANY = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
# Recording pauses while it has taken more than a second and this share of the tests' time.
SHARE = 0.25
UNKNOWN = tag("result", -1)
NUMBERED = re.compile(r'("as"|"on"|"result","v"):\d+')
TEMPORARY = os.path.join(os.environ.get("TMPDIR", "/tmp"), "")
numbers = itertools.count()


def is_test(code: CodeType) -> bool:
    return bool(TESTS.search(own_path(code.co_filename)))


class Event:
    def __init__(self, step: dict[str, Any], needs: list[Known]) -> None:
        self.order, self.step, self.needs = next(numbers), step, needs


class Known:
    """It holds no reference to its object, which a test may expect to be collected."""

    def __init__(self, kind: type, maker: Event) -> None:
        self.kind, self.history = kind, [maker]
        maker.step.update({"as": maker.order, "type": type_of(kind) or kind.__name__})


class Passed(Encoder):
    """`answers` gets, for the code of each callback, the list that is to hold what it returns."""

    def __init__(self, known: dict[int, Known], answers: dict[int, list[Any]]) -> None:
        super().__init__()
        self.known, self.answers, self.left = known, answers, MAX_ITEMS
        self.needs: list[Known] = []

    def value(self, value: Any) -> Any:
        is_temporary = type(value) is str and value.startswith(TEMPORARY)
        if is_temporary and not value.startswith(Project.root):
            path = self.instance(pathlib.Path(value))
            return path if path is UNKNOWN else {**path, "class": "str"}
        return super().value(value)

    def compound(self, value: Any) -> Any:
        known = self.known.get(id(value))
        if known is None or known.kind is not type(value):
            return super().compound(value)
        self.needs.append(known)
        return tag("result", known.history[0].order)

    def made(self, call: str, *args: Any, **kwargs: Any) -> Any:
        return {"$": "new", "call": call, "args": self.value([*args]), "kwargs": self.value(kwargs)}

    def instance(self, value: Any) -> Any:
        kind: Any = type(value)
        if isinstance(value, (enum.Enum, range)):
            return super().instance(value)
        callback = value if kind is FunctionType else vars(kind).get("__call__")
        if isinstance(callback, FunctionType) and is_test(callback.__code__):
            answers = self.answers[id(callback.__code__)] = []
            later = {"async": True} if inspect.iscoroutinefunction(callback) else {}
            return {**tag("function", answers), **later}
        if kind in (io.StringIO, io.BytesIO):
            return self.made(f"io.{kind.__name__}", value.getvalue())
        if kind.__name__ == "ndarray" and value.size < MAX_ITEMS:
            return self.made("numpy.array", value.tolist())
        if kind.__name__ == "DataFrame" and value.size < MAX_ITEMS:
            return self.made("pandas.DataFrame", value.to_dict("records"))
        if kind.__module__.startswith("pathlib"):
            if not value.is_file() or value.stat().st_size > LONGEST // 2:
                return UNKNOWN if value.exists() else tag("path", value.name)
            return {**tag("path", value.name), "text": value.read_text()}
        # A generated constructor has no frame of the project's, but takes the fields by name.
        fields = getattr(kind, "__dataclass_fields__", None) or getattr(kind, "model_fields", None)
        if type_of(kind) and isinstance(fields, dict):
            names = [name for name, it in fields.items() if getattr(it, "init", None) is not False]
            return self.made(type_of(kind), **{name: getattr(value, name) for name in names})
        return UNKNOWN


class Callee:
    """One of the project's functions that a step could call."""

    def __init__(self, frame: FrameType, path: str, functions: list[list[str]]) -> None:
        code = frame.f_code
        *owners, last = getattr(code, "co_qualname", code.co_name).split(".")
        self.name: str = last
        self.owner = frame.f_globals[owners[0]] if owners else None
        member = vars(self.owner)[self.name] if owners else frame.f_globals[self.name]
        self.is_getter = isinstance(member, (property, functools.cached_property))
        self.is_static = not owners or isinstance(member, (staticmethod, classmethod))
        self.skips_first = bool(owners) and not isinstance(member, staticmethod)
        own = getattr(member, "fget", None) or getattr(member, "__func__", member)
        # A decorator may declare other parameters than the frame has.
        inner = inspect.unwrap(getattr(own, "func", own))
        self.parameters = list(inspect.signature(inner).parameters.values())
        self.is_wrapped = not owners and inner is not own
        self.is_maker = self.name == "__init__"
        name = ".".join(owners if self.is_maker else [*owners, self.name])
        self.call = f"{path}:{name}"
        self.target = next((at for at, it in enumerate(functions) if it == [path, name]), None)
        steps = dis.get_instructions(code)
        self.start = next((step.offset for step in steps if step.opname == "RESUME"), -1)

    def arguments(self, given: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        """Without those that have their default."""
        args: list[Any] = []
        kwargs: dict[str, Any] = {}
        by_place = True
        for each in self.parameters[self.skips_first :]:
            value = given[each.name]
            if each.kind == each.VAR_POSITIONAL:
                args += value
            elif each.kind == each.VAR_KEYWORD:
                kwargs.update(value)
            elif value is each.default:
                by_place = False
            elif by_place and each.kind != each.KEYWORD_ONLY and each.default is each.empty:
                args.append(value)
            else:
                kwargs[each.name] = value
        return args, kwargs


def history_of(event: Event) -> list[Event]:
    found = [event]
    for each in found:
        earlier = (it for known in each.needs for it in known.history if it.order < event.order)
        found += [it for it in dict.fromkeys(earlier) if it not in found][
            : MAX_STEPS + 1 - len(found)
        ]
    return sorted(found, key=lambda it: it.order)


class Recorder:
    def __init__(self, functions: list[list[str]], folder: str) -> None:
        self.functions, self.began, self.spent = functions, perf_counter(), 0.0
        self.file = os.open(
            os.path.join(folder, f"{os.getpid()}.calls"), os.O_WRONLY | os.O_CREAT | os.O_APPEND
        )
        # By the code's id, since hashing code is slow. `codes` keeps each id from being used again.
        self.callees: dict[int, Callee | None] = {}
        self.codes: list[CodeType] = []
        self.known: dict[int, Known] = {}
        self.answers: dict[int, list[Any]] = {}
        self.seen: list[set[str]] = [set() for _ in functions]
        # The call that a test made itself and that is still running, and the functions that it reached.
        self.outer: tuple[FrameType, Event] | None = None
        self.reached: set[int] = set()
        # The latest call of each function within it, and whether it has executed a changed line.
        self.latest: dict[int, Event] = {}
        self.has_reached_change = False

    def note_changed_line(self) -> None:
        self.has_reached_change = True
        with contextlib.suppress(Exception):
            while self.latest:
                target, event = self.latest.popitem()
                self.write(target, event)

    def callee_of(self, frame: FrameType) -> Callee | None:
        code = frame.f_code
        key = id(code)
        if key not in self.callees:
            self.codes.append(code)
            self.callees[key], path = None, own_path(code.co_filename)
            with contextlib.suppress(Exception):
                if path and not TESTS.search(path):
                    self.callees[key] = Callee(frame, path, self.functions)
        return self.callees[key]

    def on_event(self, frame: FrameType, event: str, result: Any) -> None:
        if event == "call":
            callee = self.callee_of(frame)
            if callee is None or frame.f_lasti > callee.start:
                return
            is_outer = self.outer is None and is_public(callee.name)
            if not (is_outer or callee.is_maker or callee.target is not None):
                return
            began = perf_counter()
            if self.spent < 1 + SHARE * (began - self.began):
                # What cannot be described is no case, and the test must go on.
                with contextlib.suppress(Exception):
                    self.on_call(frame, callee, is_outer)
                self.spent += perf_counter() - began
        elif event == "return" and self.outer and self.outer[0] is frame:
            with contextlib.suppress(Exception):
                self.on_return(frame, result)
        elif event == "return" and id(frame.f_code) in self.answers:
            answers = self.answers[id(frame.f_code)]
            if len(answers) < MAX_ANSWERS and type(result) in (bool, int, float, str):
                answers.append(Encoder().value(result))

    def before_wrappers(self, frame: FrameType | None, own: Callee) -> dict[str, Any]:
        """What the outermost decorator was given, by name, as it may pass on something else."""
        found: dict[str, Any] = {}
        for _ in range(MAX_WRAPPERS):
            frame = frame and frame.f_back
            callee = frame and self.callee_of(frame)
            if not frame or is_test(frame.f_code) or callee and is_public(callee.name):
                break
            if frame.f_code.co_flags & TAKES_ANY == TAKES_ANY:
                _, rest, named, given = inspect.getargvalues(frame)
                with contextlib.suppress(TypeError):
                    bind = inspect.Signature(own.parameters).bind
                    found = bind(*given[rest or ""], **given[named or ""]).arguments
        return found

    def on_call(self, frame: FrameType, callee: Callee, is_outer: bool) -> None:
        if callee.target is not None:
            self.reached.add(callee.target)
        given, passed = frame.f_locals, Passed(self.known, self.answers)
        own = None if callee.is_static else given[callee.parameters[0].name]
        if callee.is_maker and frame.f_back and is_making(frame.f_back, own):
            return
        if callee.is_wrapped:
            given = {**given, **self.before_wrappers(frame, callee)}
        args, kwargs = callee.arguments(given)
        step = {"args": passed.value(args), "kwargs": passed.value(kwargs)}
        if callee.is_static or callee.is_maker:
            step["call"] = callee.is_maker and heir_of(own, frame.f_code) or callee.call
        else:
            step["on"] = passed.compound(own)["v"]
            step["get" if callee.is_getter else "method"] = callee.name
            if not isinstance(step["on"], int) or step["on"] < 0:
                return
        event = Event(step, passed.needs)
        if callee.is_maker:
            self.remember(own, event)
        if self.outer is None and (is_outer or callee.is_maker):
            self.latest, self.has_reached_change = {}, False
            # It is written again at its end, when its callbacks have answered.
            self.outer = frame, event
            self.reached = set() if callee.target is None else {callee.target}
        if callee.target is not None:
            self.latest[callee.target] = event
            self.write(callee.target, event)

    def on_return(self, frame: FrameType, result: Any) -> None:
        assert self.outer
        event, self.outer = self.outer[1], None
        for target in self.reached:
            self.write(target, event)
        # A call that raised would end a case before it came to the function.
        if "RETURN" not in dis.opname[frame.f_code.co_code[frame.f_lasti]] or "get" in event.step:
            return
        known = self.known.get(id(result))
        is_new = known is None or known.history[0].order > event.order
        if is_new and type_of(type(result)) and not isinstance(result, enum.Enum):
            self.remember(result, event)
        for each in event.needs[-1:] if "on" in event.step else ():
            each.history.append(event)
        if "call" in event.step and result is None:
            for each in event.needs:
                each.history.append(event)

    def remember(self, value: Any, maker: Event) -> None:
        if len(self.known) > MAX_OBJECTS:
            self.known.clear()
        self.known[id(value)] = Known(type(value), maker)

    def write(self, target: int, event: Event) -> None:
        room = MAX_CASES + self.has_reached_change * MAX_REACHING
        events = history_of(event) if len(self.seen[target]) < room else []
        if not 0 < len(events) <= MAX_STEPS:
            return
        steps = [it.step for it in events]
        if event.step.get("call") == ":".join(self.functions[target]):
            steps[-1] = {key: it for key, it in event.step.items() if key != "call"}
        line = dumps([target, steps])
        shape = NUMBERED.sub("", line)
        if len(line) <= LONGEST and shape not in self.seen[target]:
            self.seen[target].add(shape)
            os.write(self.file, (line + "\n").encode())


def heir_of(value: Any, constructor: CodeType) -> str:
    """The nearest class of `value` that a step can name, and that takes what `constructor` does."""
    for kind in type(value).__mro__:
        own = getattr(kind, "__init__", None)
        if "<" not in kind.__qualname__ and getattr(own, "__code__", None) is constructor:
            return type_of(kind)
    return ""


def is_making(frame: FrameType, value: Any) -> bool:
    """Whether a frame is the project's constructor of `value`, which has called that of a base."""
    code = frame.f_code
    if code.co_name != "__init__" or is_test(code):
        return False
    return frame.f_locals.get(code.co_varnames[0]) is value


def monitor(recorder: Recorder) -> None:
    """A profiler's events, but only of the project's code, so that all else runs at full speed."""
    events = MONITORING.events
    kinds = {events.PY_START: "call", events.PY_RETURN: "return", events.PY_YIELD: "return"}

    def on_event(event: int, code: CodeType, _offset: int, result: Any = None) -> Any:
        if own_path(code.co_filename):
            return recorder.on_event(sys._getframe(1), kinds.get(event, "return"), result)
        return None if event == events.PY_UNWIND else MONITORING.DISABLE

    MONITORING.use_tool_id(TOOL, "crosscheck")
    for event in [*kinds, events.PY_UNWIND]:
        MONITORING.register_callback(TOOL, event, functools.partial(on_event, event))
    MONITORING.set_events(TOOL, sum(kinds) + events.PY_UNWIND)


def record(functions: list[list[str]], folder: str) -> Recorder:
    recorder = Recorder(functions, folder)
    if MONITORING and not MONITORING.get_tool(TOOL):
        monitor(recorder)
    else:
        threading.setprofile(recorder.on_event)
        sys.setprofile(recorder.on_event)
    return recorder
