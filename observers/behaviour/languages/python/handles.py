"""The objects and functions in a result, which later steps can use."""

from __future__ import annotations

import enum
import itertools
import types
from collections.abc import Iterator
from typing import Any

from .own import type_of, type_of_function
from .values import Unrepresentable
from .views import fields_of

MAX_HANDLES, MAX_PARTS, DEEPEST = 6, 12, 2

# What each type that a handle has named stands for, so that it can be described later.
SEEN: dict[str, Any] = {}


def parts_of(value: Any) -> dict[Any, Any]:
    """An attribute's key starts with a dot."""
    if isinstance(value, (list, tuple)):
        return dict(enumerate(value[:2]))
    if isinstance(value, dict):
        items = itertools.islice(value.items(), MAX_PARTS)
        return {key: it for key, it in items if type(key) is str and key[:1] != "."}
    kind: Any = type(value)
    has_fields = type_of(kind) or kind is types.SimpleNamespace
    return {f".{name}": it for name, it in fields_of(value).items()} if has_fields else {}


def found_in(value: Any, at: list[Any]) -> Iterator[tuple[list[Any], str]]:
    is_function = isinstance(value, types.FunctionType)
    kind: Any = type(value)
    name = type_of_function(value) if is_function else type_of(kind)
    if name and not isinstance(value, enum.Enum):
        SEEN[name] = value if is_function else kind
        yield at, name
    if len(at) < DEEPEST and not isinstance(value, enum.Enum):
        for key, part in parts_of(value).items():
            yield from found_in(part, [*at, key])


def handles_in(result: Any, step: int) -> list[dict[str, Any]]:
    found = itertools.islice(found_in(result, []), MAX_HANDLES)
    return [{"step": step, "at": at, "type": name} for at, name in found]


def part_of(value: Any, at: list[Any]) -> Any:
    try:
        for key in at:
            value = fields_of(value)[key[1:]] if str(key)[:1] == "." else value[key]
    except (LookupError, TypeError):
        raise Unrepresentable("the result has no such part") from None
    return value
