"""Runs the steps of one case, and says what came of them."""

from __future__ import annotations

import importlib
import inspect
import json
import opcode
import types
from collections.abc import Callable
from typing import Any

from . import clock, guards
from .arguments import Arguments
from .handles import handles_in, part_of
from .lines import Lines
from .loading import Function
from .own import is_public
from .values import MAX_YIELDS, Encoder, Unrepresentable, tag

Outcome = dict[str, Any]

RAISE = opcode.opmap["RAISE_VARARGS"]
# What callers test of an exception, besides its class.
ERROR_FIELDS = ("code", "errno", "status", "status_code")
# How much is shown of each object that a case leaves behind.
LEFT_ITEMS, LEFT_DEPTH = 5000, 3
ATOMS, COMPOUND = {str, int, float, bool, type(None)}, {list, dict}

unordered = json.JSONEncoder(sort_keys=True, check_circular=False).encode


class NotGiven(Exception):
    """The step cannot be put to this side at all."""


def refused(reason: str) -> Outcome:
    return {"kind": "refused", "reason": reason}


def message_of(error: BaseException) -> str:
    if isinstance(error, RecursionError):
        # The rest of its message depends on where the stack happened to end.
        return "maximum recursion depth exceeded"
    try:
        return str(error)
    except Exception:  # noqa: BLE001 (the user's code may raise anything)
        return ""


async def settle(result: Any) -> Any:
    if not inspect.isasyncgen(result):
        return await result
    items = []
    async for item in result:
        items.append(item)
        if len(items) > MAX_YIELDS:
            break
    return iter(items)


def raised_at(error: BaseException) -> types.TracebackType | None:
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return last


def threw(error: BaseException, root: str) -> Outcome:
    if isinstance(error, PermissionError) and error.errno and guards.Watch.confined:
        return refused("it tried to leave its sandbox")
    outcome: Outcome = {
        "kind": "threw",
        "error": type(error).__name__,
        "message": message_of(error),
    }
    last = raised_at(error)
    if last:
        code = last.tb_frame.f_code
        is_own = code.co_filename.startswith(root) and "-packages" not in code.co_filename
        if is_own and code.co_code[last.tb_lasti] == RAISE:
            outcome["own"] = True
    held = {name: inspect.getattr_static(error, name, None) for name in ERROR_FIELDS}
    if isinstance(error, SystemExit):
        held["code"] = error.code
    fields = {name: value for name, value in held.items() if type(value) in (int, str)}
    return {**outcome, "fields": fields} if fields else outcome


class Run:
    """One case. `find` gives what a step calls."""

    def __init__(
        self,
        function: Function,
        find: Callable[[str], Any],
        arguments: Arguments,
        lines: Lines | None,
    ) -> None:
        self.function, self.find, self.lines = function, find, lines
        self.arguments, self.effects = arguments, arguments.effects
        self.results: list[Any] = []
        self.awaited: list[int] = []
        self.handles: list[dict[str, Any]] = []
        self.loop: Any = None

    def callee(self, step: dict[str, Any]) -> Any:
        if "wait" in step:
            return lambda: clock.let_pass(step["wait"] / 1000)
        if "on" not in step:
            return self.find(step["call"]) if "call" in step else self.function.call
        owner = part_of(self.arguments.results[step["on"]], step.get("at", []))
        name = step.get("method") or step.get("get")
        if name is None:
            return owner
        if not is_public(name) and name != self.function.name.split(".")[-1]:
            raise Unrepresentable(f"{name} is private")
        if inspect.getattr_static(owner, name, self) is self:
            raise Unrepresentable(f"{type(owner).__name__} has no {name}")
        return getattr(owner, name) if "method" in step else lambda: getattr(owner, name)

    def prepared(self, step: dict[str, Any]) -> tuple[Any, list[Any], dict[str, Any]]:
        make, named = self.arguments.value, step.get("kwargs")
        try:
            args = list(map(make, step["args"]))
            kwargs = {name: make(it, name) for name, it in named.items()} if named else {}
            callee = self.callee(step)
            if dict in map(type, step["args"]):
                callee = self.arguments.leaving_out(callee, step["args"])
            return callee, args, kwargs
        except Exception as error:  # noqa: BLE001 (the user's code may raise anything)
            verb = "given" if isinstance(error, Unrepresentable) else "built"
            raise NotGiven(f"the arguments cannot be {verb}: {message_of(error)}") from None

    def snapshot(self, args: list[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
        seen = Encoder(names=self.arguments.names).value
        try:
            return {"args": seen(args), "kwargs": {name: seen(it) for name, it in kwargs.items()}}
        except Unrepresentable:
            raise NotGiven("the arguments cannot be recorded") from None

    def called(self, callee: Any, args: list[Any], kwargs: dict[str, Any]) -> Any:
        """Tracing is slow, so it ends with the call, unless a generator's body is still to run."""
        if self.lines:
            self.lines.start()
        result = callee(*args, **kwargs)
        if isinstance(result, (types.CoroutineType, types.AsyncGeneratorType)):
            self.loop = self.loop or importlib.import_module("asyncio").new_event_loop()
            self.awaited.append(len(self.results))
            result = self.loop.run_until_complete(settle(result))
        if self.lines and not isinstance(result, types.GeneratorType):
            self.lines.stop()
        return result

    def value_of(self, step: dict[str, Any], result: Any, is_last: bool) -> Any:
        # Getters may change an object, so they are read only at the end.
        encoder = Encoder("as" not in step, is_last, self.arguments.names)
        if "as" in step and not is_last:
            encoder.deepest = 1
        # Before a getter is read, which may leave a field that a later case would not find.
        if self.lines and type(result) not in ATOMS:
            self.handles += handles_in(result, len(self.results))
        value = encoder.value(result)
        if "as" in step:
            self.arguments.remember(step["as"], result)
        return value

    def outcome(self, step: dict[str, Any], is_last: bool) -> Outcome:
        callee, args, kwargs = self.prepared(step)
        given = [*step["args"], *step["kwargs"].values()] if kwargs else step["args"]
        may_change = is_last and not COMPOUND.isdisjoint(map(type, given))
        before = self.snapshot(args, kwargs) if may_change else {}
        try:
            value = self.value_of(step, self.called(callee, args, kwargs), is_last)
            outcome: Outcome = {"kind": "returned", "value": value}
        except Unrepresentable as error:
            return refused(f"the result cannot be recorded: {error}")
        except NotImplementedError as error:
            return refused(message_of(error) or "not implemented")
        except (MemoryError, guards.Interrupted):
            raise
        except BaseException as error:  # noqa: BLE001 (the user's code may raise anything)
            if self.lines:
                self.lines.stop()
            if is_misfit(error, step):
                raise NotGiven(f"the arguments cannot be given: {error}") from None
            outcome = threw(error, self.function.root)
        finally:
            if self.lines:
                self.lines.stop()
        if before and outcome["kind"] != "refused":
            for key, after in self.snapshot(args, kwargs).items():
                if unordered(after) != unordered(before[key]):
                    outcome[key] = after
        return outcome

    def left(self, name: str) -> Any:
        """A named result as it is now."""
        result, names = self.arguments.results[name], self.arguments.names
        encoder = Encoder(ask=True, names={key: it for key, it in names.items() if it != name})
        encoder.left, encoder.deepest = LEFT_ITEMS, LEFT_DEPTH
        try:
            return encoder.value(result)
        except Unrepresentable:
            return {**tag("object", {}), "class": type(result).__name__, "more": True}

    def whole(self, steps: list[dict[str, Any]]) -> Outcome:
        for step in steps:
            outcome = self.outcome(step, step is steps[-1])
            if outcome["kind"] != "returned" or step is steps[-1]:
                break
            self.results.append(outcome["value"])
        if outcome["kind"] == "refused":
            return outcome
        self.effects.note_wait()
        names = self.arguments.names if outcome["kind"] == "returned" else None
        more: Outcome = {
            "results": self.results,
            "awaited": self.awaited,
            "drew": clock.drawn(),
            "dated": clock.Clock.dated,
            "objects": names and {name: self.left(name) for name in names.values()},
        }
        if self.loop and self.arguments.stand_ins:
            clock.run_late_timers(self.loop)
        more["effects"] = self.effects.take()
        if any(more.values()):
            outcome.update((key, value) for key, value in more.items() if value)
        return outcome

    def close(self) -> None:
        self.effects.clear()
        if self.loop:
            self.loop.close()


def is_misfit(error: BaseException, step: dict[str, Any]) -> bool:
    """Whether an error is of our own making: a stand-in's gap, or a step that this side cannot take."""
    if isinstance(error, AttributeError):
        return types.SimpleNamespace.__name__ in message_of(error)
    last = raised_at(error)
    is_ours = last is not None and last.tb_frame.f_globals is globals()
    is_new = "unexpected keyword" in message_of(error) or " were given" in message_of(error)
    return isinstance(error, TypeError) and is_ours and is_new and ("on" in step or "call" in step)


def outcome_of(run: Run, case: dict[str, Any], seconds: float) -> Outcome:
    clock.reset()
    try:
        outcome: Outcome = guards.limited(lambda: run.whole(case.get("steps") or [case]), seconds)
    except NotGiven as error:
        outcome = refused(str(error))
    except guards.Interrupted:
        outcome = {"kind": "timed out"}
    except MemoryError:
        outcome = {"kind": "crashed", "reason": "it ran out of memory"}
    run.close()
    if guards.Watch.blocked:
        return refused("it tried to " + guards.Watch.blocked)
    return {"kind": "timed out"} if guards.Watch.expired else outcome
