"""Calls a function on one case, and says what came of it."""

from __future__ import annotations

import inspect
import json
import opcode
import sys
from typing import Any

from . import guards
from .lines import Lines
from .loading import Function
from .values import MAX_YIELDS, Encoder, Unrepresentable, decode

Outcome = dict[str, Any]

RAISE = opcode.opmap["RAISE_VARARGS"]
# What callers test of an exception, besides its class.
ERROR_FIELDS = ("code", "errno", "status", "status_code")

unordered = json.JSONEncoder(sort_keys=True, check_circular=False).encode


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


def threw(error: BaseException, root: str) -> Outcome:
    if isinstance(error, PermissionError) and error.errno and guards.Watch.confined:
        return refused("it tried to leave its sandbox")
    outcome: Outcome = {
        "kind": "threw",
        "error": type(error).__name__,
        "message": message_of(error),
    }
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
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


def snapshot(args: list[Any], kwargs: dict[str, Any]) -> tuple[dict[str, Any], bool]:
    """The arguments as they are now, and whether some of their state is out of sight."""
    encoder = Encoder(drain=False)
    named = {name: encoder.value(value) for name, value in kwargs.items()}
    return {"args": [encoder.value(value) for value in args], "kwargs": named}, encoder.partial


def invoke(
    function: Function, args: list[Any], kwargs: dict[str, Any], lines: Lines | None
) -> Outcome:
    try:
        if lines:
            lines.start()
        result = function.call(*args, **kwargs)
        if inspect.iscoroutine(result) or inspect.isasyncgen(result):
            import asyncio

            result = asyncio.run(settle(result))
        if lines and not inspect.isgenerator(result):
            sys.settrace(None)
        return {"kind": "returned", "value": Encoder(drain=True).value(result)}
    except Unrepresentable as error:
        return refused(f"the result cannot be recorded: {error}")
    except NotImplementedError as error:
        return refused(message_of(error) or "not implemented")
    except (MemoryError, guards.Interrupted):
        raise
    except BaseException as error:  # noqa: BLE001 (the user's code may raise anything)
        sys.settrace(None)
        return threw(error, function.root)
    finally:
        if lines:
            sys.settrace(None)


def attempt(function: Function, case: dict[str, Any], lines: Lines | None) -> Outcome:
    given, named = case["args"], case.get("kwargs") or {}
    try:
        args = [decode(value, function.find_class) for value in given]
        kwargs = {name: decode(value, function.find_class) for name, value in named.items()}
    except Exception as error:  # noqa: BLE001 (the user's code may raise anything)
        verb = "given" if isinstance(error, Unrepresentable) else "built"
        return refused(f"the arguments cannot be {verb}: {message_of(error)}")
    if not any(type(value) in (list, dict) for value in [*given, *named.values()]):
        return invoke(function, args, kwargs, lines)
    try:
        before, _ = snapshot(args, kwargs)
        outcome = invoke(function, args, kwargs, lines)
        after, hidden = snapshot(args, kwargs)
    except Unrepresentable:
        return refused("the arguments cannot be recorded")
    # A call that returns nothing may have done all its work out of sight.
    unseen = hidden and outcome.get("value", 0) is None
    for part, values in after.items() if outcome["kind"] != "refused" else ():
        if values and (unseen or unordered(values) != unordered(before[part])):
            outcome[part] = values
    return outcome


def outcome_of(
    function: Function, case: dict[str, Any], seconds: float, lines: Lines | None
) -> Outcome:
    try:
        outcome: Outcome = guards.limited(lambda: attempt(function, case, lines), seconds)
    except guards.Interrupted:
        outcome = {"kind": "timed out"}
    except MemoryError:
        outcome = {"kind": "crashed", "reason": "it ran out of memory"}
    if guards.Watch.blocked:
        return refused("it tried to " + guards.Watch.blocked)
    return {"kind": "timed out"} if guards.Watch.expired else outcome
