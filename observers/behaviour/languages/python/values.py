"""Python's values as tagged JSON, and back."""

from __future__ import annotations

import collections
import datetime
import decimal
import enum
import fractions
import inspect
import io
import itertools
import json
import math
import os
import re
import types
from collections.abc import Callable, Iterator, MappingView
from typing import Any, cast

MAX_DEPTH, MAX_ITEMS, MAX_YIELDS, MAX_BITS = 64, 200_000, 1000, 14_000
# The one field of an object that is to be restored as it was, and not constructed.
STATE = "__dict__"
# The field that holds a constructor's `*args`.
REST = "*"
# The dicts that a caller can tell from a plain one.
MAPS = (collections.OrderedDict, collections.defaultdict, collections.Counter)
PLAIN: dict[type, Callable[[Any], Any]] = {
    str: str.__str__,
    int: int.__int__,
    float: float.__float__,
}
dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Unrepresentable(Exception):
    pass


def tag(name: str, value: Any) -> dict[str, Any]:
    return {"$": name, "v": value}


def own_fields(value: Any) -> dict[str, Any] | None:
    """All of an object's state, or None if some of it is kept out of sight, in C."""
    kind = type(value)
    if isinstance(value, enum.Enum):
        return {"name": value.name or value.value}
    if isinstance(value, BaseException):
        cause = {"cause": value.__cause__} if value.__cause__ else {}
        return {"args": value.args, **vars(value), **cause}
    if isinstance(value, os.PathLike):
        return {"path": os.fspath(value)}
    if isinstance(value, range):
        return {"start": value.start, "stop": value.stop, "step": value.step}
    if isinstance(value, (collections.deque, MappingView)):
        return {"items": list(cast(Any, value))}
    if kind.__module__ in ("numpy", "array") and hasattr(value, "tolist"):
        return {"items": value.tolist()}
    if not isinstance(value, types.SimpleNamespace):
        try:
            if kind is object or object.__new__(kind) is None:
                return None
        except TypeError:
            return None
    fields = dict(getattr(value, "__dict__", ()))
    for base in kind.__mro__:
        for name, slot in vars(base).items():
            is_slot = isinstance(slot, types.MemberDescriptorType) and name != "__dict__"
            if is_slot and hasattr(value, name):
                fields[name] = getattr(value, name)
    return fields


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
    """With `drain`, iterators are consumed, which runs the user's code."""

    def __init__(self, drain: bool) -> None:
        self.drain, self.left, self.partial = drain, MAX_ITEMS, False
        self.path: list[int] = []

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
        name, fields = type(value).__name__, own_fields(value)
        if fields is None:
            self.partial = True
            return {**tag("object", {}), "class": name, "more": True}
        fields = {str(key): self.value(item) for key, item in fields.items()}
        return {**tag("object", fields), "class": name}


class Argument(Encoder):
    """Marks an object that its constructor cannot make again from its fields."""

    def instance(self, value: Any) -> Any:
        encoded = super().instance(value)
        if self.partial:
            raise Unrepresentable("it is not data")
        if inspect.isfunction(type(value).__init__):
            try:
                inspect.signature(type(value)).bind(**encoded["v"])
            except TypeError:
                encoded["v"] = {STATE: encoded["v"]}
        return encoded


def encode_argument(value: Any) -> Any:
    return Argument(False).value(value)


def encode(value: Any) -> Any:
    """Refuses what is not data throughout."""
    encoder = Encoder(drain=False)
    encoded = encoder.value(value)
    if encoder.partial:
        raise Unrepresentable("it is not data")
    return encoded


SCALARS: dict[str, Callable[[Any], Any]] = {
    "float": float,
    "bigint": int,
    "undefined": lambda _: None,
    "decimal": decimal.Decimal,
    "fraction": fractions.Fraction,
    "complex": lambda parts: complex(*decode(parts, None)),
    "date": datetime.date.fromisoformat,
    "time": datetime.time.fromisoformat,
    "datetime": lambda text: datetime.datetime.fromisoformat(text.replace("Z", "+00:00")),
    "timedelta": lambda parts: datetime.timedelta(*parts),
    "regex": lambda parts: re.compile(parts[0], sum(getattr(re, f.upper()) for f in parts[1])),
}
COLLECTIONS: dict[str, Callable[[Any], Any]] = {
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "generator": iter,
}


def restore(kind: Any, fields: dict[str, Any]) -> Any:
    instance = object.__new__(kind)
    for name, value in fields.items():
        object.__setattr__(instance, name, value)
    return instance


def build(kind: Any, fields: dict[str, Any]) -> Any:
    """An instance: through its constructor if that takes these fields, or else field by field."""
    if issubclass(kind, enum.Enum):
        return kind[fields["name"]]
    if kind is range:
        return range(fields["start"], fields["stop"], fields["step"])
    if kind is collections.deque:
        return kind(fields["items"])
    if kind is types.SimpleNamespace:
        return kind(**fields)
    if STATE in fields:
        return restore(kind, fields[STATE])
    signature = inspect.signature(kind)
    if REST in fields:
        placed = itertools.takewhile(
            lambda p: p.kind != p.VAR_POSITIONAL, signature.parameters.values()
        )
        first = [fields.pop(each.name, each.default) for each in placed]
        if any(value is signature.empty for value in first):
            raise TypeError("its constructor lacks an argument")
        return kind(*first, *fields.pop(REST), **fields)
    try:
        signature.bind(**fields)
    except TypeError:
        # Too few of the constructor's arguments are no state.
        if not set(fields) <= set(signature.parameters):
            return restore(kind, fields)
    return kind(**fields)


def decode(value: Any, find_class: Any, path: tuple[Any, ...] = ()) -> Any:
    kind = type(value)
    if kind is not list and kind is not dict:
        return value
    name = value.get("$") if kind is dict else "list"
    inner = value.get("v") if kind is dict else value
    if name in SCALARS:
        return SCALARS[name](inner)
    if name == "bytes":
        return (bytearray if value.get("class") == "bytearray" else bytes).fromhex(inner)
    if name == "cycle":
        if path[-inner] is None:
            raise Unrepresentable("only a list or a dict can be made to hold itself")
        return path[-inner]
    made: Any = [] if name == "list" else {} if name in (None, "map") else None
    if name == "map" and "class" in value:
        made = next((each() for each in MAPS if each.__name__ == value["class"]), made)
    path += (made,)
    if name == "list":
        made.extend([decode(item, find_class, path) for item in inner])
    elif name is None:
        made.update((key, decode(item, find_class, path)) for key, item in value.items())
    elif name == "map":
        for key, item in inner:
            made[decode(key, find_class, path)] = decode(item, find_class, path)
    elif name == "object":
        fields = {key: decode(item, find_class, path) for key, item in inner.items()}
        return build(find_class(value["class"]), fields)
    else:
        return COLLECTIONS[name]([decode(item, find_class, path) for item in inner])
    return made
