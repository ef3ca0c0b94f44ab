"""Python's values as tagged JSON."""

from __future__ import annotations

import collections
import datetime
import decimal
import enum
import fractions
import functools
import io
import json
import math
import re
import types
from collections.abc import Callable, Iterator
from typing import Any

from .own import type_of
from .views import answers_of, everyday, fields_of, layout_of

MAX_DEPTH, MAX_ITEMS, MAX_YIELDS, MAX_BITS = 64, 200_000, 1000, 14_000
# Getters are read of an object that lies inside fewer than this many others.
ASKED_DEPTH = 2
# The dicts that a caller can tell from a plain one.
MAPS = (collections.OrderedDict, collections.defaultdict, collections.Counter)
PLAIN: dict[type, Callable[[Any], Any]] = {
    str: str.__str__,
    int: int.__int__,
    float: float.__float__,
}
ROUTINES = (types.FunctionType, types.MethodType, types.ModuleType, type, functools.partial)
dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Unrepresentable(Exception):
    pass


def tag(name: str, value: Any) -> dict[str, Any]:
    return {"$": name, "v": value}


def scalar(value: Any) -> dict[str, Any] | None:
    """The tagged form of what holds no other value, or None."""
    if isinstance(value, bytes):
        return tag("bytes", value.hex())
    if isinstance(value, (bytearray, memoryview)):
        return {**tag("bytes", value.hex()), "class": type(value).__name__}
    if isinstance(value, decimal.Decimal):
        return tag("decimal", str(value))
    if isinstance(value, fractions.Fraction):
        encode([value.numerator, value.denominator])
        return tag("fraction", str(value))
    if isinstance(value, complex):
        return tag("complex", [encode(value.real), encode(value.imag)])
    for kind in (datetime.datetime, datetime.date, datetime.time):
        if isinstance(value, kind):
            return tag(kind.__name__, value.isoformat())
    if isinstance(value, datetime.timedelta):
        return tag("timedelta", [value.days, value.seconds, value.microseconds])
    if isinstance(value, re.Pattern) and isinstance(value.pattern, str):
        flags = "".join(letter for letter in "aimsx" if value.flags & getattr(re, letter.upper()))
        return tag("regex", [value.pattern, flags])
    return None


class Encoder:
    """With `drain`, iterators are consumed, and with `ask`, getters are read. Both run user code.

    An object whose id is among `names` stands as that name.
    """

    def __init__(
        self, drain: bool = False, ask: bool = False, names: dict[int, str] | None = None
    ) -> None:
        self.drain, self.ask, self.names = drain, ask, names
        self.left, self.deepest = MAX_ITEMS, MAX_DEPTH
        self.path: list[int] = []
        self.depth = 0

    def value(self, value: Any) -> Any:
        self.left -= 1
        if self.left < 0:
            raise Unrepresentable(f"it holds more than {MAX_ITEMS} items")
        kind = type(value)
        if kind is str or kind is bool or value is None:
            return value
        if kind is int:
            if value.bit_length() > MAX_BITS:
                raise Unrepresentable(f"an integer has more than {MAX_BITS} bits")
            return value
        if kind is float:
            return value if math.isfinite(value) else tag("float", repr(value))
        if self.names and id(value) in self.names:
            return tag("result", self.names[id(value)])
        if id(value) in self.path:
            return tag("cycle", len(self.path) - self.path.index(id(value)))
        if len(self.path) >= MAX_DEPTH:
            raise Unrepresentable(f"it is nested more than {MAX_DEPTH} deep")
        self.path.append(id(value))
        encoded = self.compound(value)
        self.path.pop()
        return encoded

    def compound(self, value: Any) -> Any:
        each = self.value
        if isinstance(value, list):
            return [each(item) for item in value]
        if isinstance(value, tuple):
            fields = getattr(value, "_fields", None)
            named = {"class": type(value).__name__, "fields": list(fields)} if fields else {}
            return {**tag("tuple", [each(item) for item in value]), **named}
        if isinstance(value, (dict, types.MappingProxyType)):
            special = [{"class": kind.__name__} for kind in MAPS if isinstance(value, kind)]
            if not special and all(type(key) is str and key != "$" for key in value):
                return {key: each(item) for key, item in value.items()}
            pairs = [[each(key), each(item)] for key, item in value.items()]
            return {**tag("map", pairs), **(special[0] if special else {})}
        if isinstance(value, (set, frozenset)):
            name = "set" if isinstance(value, set) else "frozenset"
            return tag(name, sorted(map(each, value), key=dumps))
        if not isinstance(value, enum.Enum):
            for kind, plain in PLAIN.items():
                if isinstance(value, kind):
                    return each(plain(value))
        return scalar(value) or self.instance(value)

    def instance(self, value: Any) -> Any:
        if self.drain and isinstance(value, Iterator) and not isinstance(value, io.IOBase):
            items: list[Any] = []
            for item in value:
                if len(items) == MAX_YIELDS:
                    return {**tag("generator", items), "more": True}
                items.append(self.value(item))
            return {**tag("generator", items), "more": False}
        kind: Any = type(value)
        fields = everyday(value)
        unread: list[str] = []
        if isinstance(value, types.FunctionType) and self.depth < self.deepest:
            # A decorator may hang its state on the function that it returns.
            fields = fields_of(value) or None
        elif fields is None and self.depth < self.deepest and not isinstance(value, ROUTINES):
            fields = fields_of(value)
            if self.ask and self.depth < ASKED_DEPTH:
                fields.update(answers_of(value))
            else:
                unread = layout_of(kind)[1]
            # The project's own objects are also asked through their methods, by later steps.
            fields = fields if fields or type_of(kind) else None
        if fields is None:
            return {**tag("object", {}), "class": kind.__name__, "more": True}
        self.depth += 1
        encoded = {key: self.value(item) for key, item in fields.items()}
        encoded.update((key, {"$": "unread"}) for key in unread)
        self.depth -= 1
        mark = {"enum": True} if isinstance(value, enum.Enum) else {}
        return {**tag("object", encoded), "class": kind.__name__, **mark}


class Data(Encoder):
    def instance(self, value: Any) -> Any:
        if not isinstance(value, (enum.Enum, range, collections.deque)):
            raise Unrepresentable("it is not data")
        return super().instance(value)


def encode(value: Any) -> Any:
    """Refuses what is not data throughout."""
    return Data().value(value)
