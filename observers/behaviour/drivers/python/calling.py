"""Calls a function on one case, and says what came of it."""
import inspect
import json
import sys

from . import guards
from .values import MAX_YIELDS, Unrepresentable, decode, encode

unordered = json.JSONEncoder(sort_keys=True, check_circular=False).encode


def refused(reason):
    return {"kind": "refused", "reason": reason}


def message_of(error):
    if isinstance(error, RecursionError):
        # The rest of its message depends on where the stack happened to end.
        return "maximum recursion depth exceeded"
    try:
        return str(error)
    except Exception:
        return ""


async def settle(result):
    if not inspect.isasyncgen(result):
        return await result
    items = []
    async for item in result:
        items.append(item)
        if len(items) > MAX_YIELDS:
            break
    return iter(items)


def snapshot(args, kwargs):
    try:
        named = {name: encode(value) for name, value in kwargs.items()}
        return {"args": [encode(value) for value in args], "kwargs": named}
    except Unrepresentable:
        return None


def invoke(function, args, kwargs, lines):
    try:
        if lines:
            lines.start()
        result = function.call(*args, **kwargs)
        if inspect.iscoroutine(result) or inspect.isasyncgen(result):
            import asyncio

            result = asyncio.run(settle(result))
        if lines and not inspect.isgenerator(result):
            sys.settrace(None)
        return {"kind": "returned", "value": encode(result, drain=True)}
    except Unrepresentable as error:
        return refused("the result cannot be recorded: %s" % error)
    except NotImplementedError as error:
        return refused(message_of(error) or "not implemented")
    except (MemoryError, guards.Interrupted):
        raise
    except BaseException as error:
        return {"kind": "threw", "error": type(error).__name__, "message": message_of(error)}
    finally:
        if lines:
            sys.settrace(None)


def attempt(function, case, lines):
    given, named = case["args"], case.get("kwargs") or {}
    try:
        args = [decode(value, function.find_class) for value in given]
        kwargs = {name: decode(value, function.find_class) for name, value in named.items()}
    except Exception as error:
        return refused("the arguments cannot be built: " + message_of(error))
    mutable = any(type(value) in (list, dict) for value in [*given, *named.values()])
    before = snapshot(args, kwargs) if mutable else None
    outcome = invoke(function, args, kwargs, lines)
    if before and outcome["kind"] != "refused":
        after = snapshot(args, kwargs)
        if after is None:
            return refused("the changed arguments cannot be recorded")
        for part, values in after.items():
            if values and unordered(values) != unordered(before[part]):
                outcome[part] = values
    return outcome


def outcome_of(function, case, seconds, lines):
    try:
        outcome = guards.limited(lambda: attempt(function, case, lines), seconds)
    except guards.Interrupted:
        outcome = {"kind": "timed out"}
    except MemoryError:
        outcome = {"kind": "crashed", "reason": "it ran out of memory"}
    if guards.Watch.blocked:
        return refused("it tried to " + guards.Watch.blocked)
    return {"kind": "timed out"} if guards.Watch.expired else outcome
