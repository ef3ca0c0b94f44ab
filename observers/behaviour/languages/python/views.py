"""What a caller can see of an object: its public fields, its getters, its text and its items."""

from __future__ import annotations

import array
import collections
import contextlib
import enum
import functools
import io
import itertools
import os
import re
import types
from collections.abc import Callable, Iterator, Mapping, MappingView
from typing import Any, cast

from .own import type_of

ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
MAX_ITEMS = 1000


class Asking:
    """Set while getters are read, since what they log is not the case's doing."""

    now = False


def everyday(value: Any) -> dict[str, Any] | None:
    """The whole state of what the standard library, NumPy or pandas defines, or None."""
    package = type(value).__module__.split(".")[0]
    if isinstance(value, enum.Enum):
        return {"name": value.name or value.value}
    if isinstance(value, (types.TracebackType, types.FrameType, types.CodeType)):
        # It says where in the source something is, which any edit changes.
        return {}
    if isinstance(value, os.PathLike):
        return {"path": os.fspath(value)}
    if isinstance(value, range):
        return {"start": value.start, "stop": value.stop, "step": value.step}
    if isinstance(value, (collections.deque, MappingView, array.array)):
        return {"items": list(cast(Any, value))}
    if isinstance(value, (io.StringIO, io.BytesIO)):
        return {"closed": True} if value.closed else {"contents": value.getvalue()}
    if package == "numpy" and hasattr(value, "tolist"):
        return {"items": value.tolist()}
    if package == "pandas" and hasattr(value, "to_dict"):
        names = {"columns": list(value.columns)} if value.ndim == 2 else {"name": value.name}
        return {**names, "index": list(value.index), "values": value.to_numpy().tolist()}
    return None


@functools.cache
def layout_of(kind: type) -> tuple[list[str], list[str]]:
    """The public slots of a class, and the getters that the project gives it."""
    members = [
        (name, member, bool(type_of(base)))
        for base in kind.__mro__
        for name, member in vars(base).items()
        if not name.startswith("_")
    ]
    slots = {name for name, it, _ in members if isinstance(it, types.MemberDescriptorType)}
    getters = (property, functools.cached_property)
    return sorted(slots), sorted(
        {name for name, it, own in members if own and isinstance(it, getters)}
    )


def fields_of(value: Any) -> dict[str, Any]:
    """Reading these runs none of the user's code."""
    held = getattr(value, "__dict__", {})
    fields = {str(name): it for name, it in held.items() if not str(name).startswith("_")}
    for name in layout_of(cast(Any, type(value)))[0]:
        with contextlib.suppress(AttributeError):
            fields[name] = object.__getattribute__(value, name)
    if isinstance(value, BaseException):
        cause = {"cause": value.__cause__} if value.__cause__ else {}
        return {"args": value.args, **fields, **cause}
    return fields


def items_of(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(itertools.islice(value.items(), MAX_ITEMS))
    return list(itertools.islice(value, MAX_ITEMS))


def answers_of(value: Any) -> dict[str, Any]:
    """What the object answers when it is asked. A getter that raises shows nothing."""
    kind = cast(Any, type(value))
    asked: dict[str, Callable[[], Any]] = {
        name: functools.partial(getattr, value, name) for name in layout_of(kind)[1]
    }
    if hasattr(kind, "__iter__") and hasattr(kind, "__len__") and not isinstance(value, Iterator):
        asked["(items)"] = lambda: items_of(value)
    # The repr of one of the project's classes is for debugging, and may show what is private.
    has_text = kind.__str__ is not object.__str__ or (
        not type_of(kind) and kind.__repr__ is not object.__repr__ and not callable(value)
    )
    if has_text and not isinstance(value, (BaseException, types.SimpleNamespace)):
        asked["(text)"] = lambda: ADDRESS.sub("", str(value))
    answers = {}
    Asking.now = True
    for name, ask in asked.items():
        with contextlib.suppress(Exception):
            answers[name] = ask()
    Asking.now = False
    return answers
