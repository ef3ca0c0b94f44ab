"""Python's values as tagged JSON, and back."""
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
from collections.abc import Iterator, MappingView

MAX_DEPTH, MAX_ITEMS, MAX_YIELDS, MAX_BITS = 64, 200_000, 1000, 14_000
# The one field of an object that is to be restored as it was, and not constructed.
STATE = "__dict__"
# The field that holds a constructor's `*args`.
REST = "*"
dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Unrepresentable(Exception):
    pass


def tag(name, value):
    return {"$": name, "v": value}


def own_fields(value):
    """All of an object's state, or None if some of it is kept out of sight, in C."""
    kind = type(value)
    if isinstance(value, enum.Enum):
        return {"name": value.name or value.value}
    if isinstance(value, BaseException):
        return {"args": value.args, **vars(value)}
    if isinstance(value, os.PathLike):
        return {"path": os.fspath(value)}
    if isinstance(value, range):
        return {"start": value.start, "stop": value.stop, "step": value.step}
    if isinstance(value, (collections.deque, MappingView)):
        return {"items": list(value)}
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
            if isinstance(slot, types.MemberDescriptorType) and name != "__dict__":
                if hasattr(value, name):
                    fields[name] = getattr(value, name)
    return fields


def scalar(value):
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
    def __init__(self, drain):
        self.drain, self.path, self.left = drain, [], MAX_ITEMS

    def value(self, value):
        self.left -= 1
        if self.left < 0:
            raise Unrepresentable("it holds more than %d items" % MAX_ITEMS)
        kind = type(value)
        if kind is str or kind is bool or value is None:
            return value
        if kind is int:
            if value.bit_length() > MAX_BITS:
                raise Unrepresentable("an integer has more than %d bits" % MAX_BITS)
            return value
        if kind is float:
            return value if math.isfinite(value) else tag("float", repr(value))
        if id(value) in self.path:
            return tag("cycle", len(self.path) - self.path.index(id(value)))
        if len(self.path) >= MAX_DEPTH:
            raise Unrepresentable("it is nested more than %d deep" % MAX_DEPTH)
        self.path.append(id(value))
        encoded = self.compound(value)
        self.path.pop()
        return encoded

    def compound(self, value):
        each = self.value
        if isinstance(value, list):
            return [each(item) for item in value]
        if isinstance(value, tuple):
            return tag("tuple", [each(item) for item in value])
        if isinstance(value, (dict, types.MappingProxyType)):
            if all(type(key) is str and key != "$" for key in value):
                return {key: each(item) for key, item in value.items()}
            return tag("map", [[each(key), each(item)] for key, item in value.items()])
        for kind in (set, frozenset):
            if isinstance(value, kind):
                return tag(kind.__name__, sorted(map(each, value), key=dumps))
        if not isinstance(value, enum.Enum):
            for kind, plain in ((str, str.__str__), (int, int.__int__), (float, float.__float__)):
                if isinstance(value, kind):
                    return each(plain(value))
        return scalar(value) or self.instance(value)

    def instance(self, value):
        if self.drain and isinstance(value, Iterator) and not isinstance(value, io.IOBase):
            items = []
            for item in value:
                if len(items) == MAX_YIELDS:
                    return {**tag("generator", items), "more": True}
                items.append(self.value(item))
            return {**tag("generator", items), "more": False}
        name, fields = type(value).__name__, own_fields(value)
        if fields is None:
            raise Unrepresentable("a value of type %s is not data" % name)
        fields = {str(key): self.value(item) for key, item in fields.items()}
        return {**tag("object", fields), "class": name}


class Argument(Encoder):
    """Marks an object that its constructor cannot make again from its fields."""

    def instance(self, value):
        encoded = super().instance(value)
        if inspect.isfunction(type(value).__init__):
            try:
                inspect.signature(type(value)).bind(**encoded["v"])
            except TypeError:
                encoded["v"] = {STATE: encoded["v"]}
        return encoded


def encode_argument(value):
    return Argument(False).value(value)


def encode(value, drain=False):
    """With `drain`, iterators are consumed, which runs the user's code."""
    return Encoder(drain).value(value)


SCALARS = {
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
COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset, "generator": iter}


def restore(kind, fields):
    instance = object.__new__(kind)
    for name, value in fields.items():
        object.__setattr__(instance, name, value)
    return instance


def build(kind, fields):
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
        placed = itertools.takewhile(lambda p: p.kind != p.VAR_POSITIONAL, signature.parameters.values())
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


def decode(value, find_class, path=()):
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
    made = [] if name == "list" else {} if name in (None, "map") else None
    path += (made,)
    if name == "list":
        made.extend([decode(item, find_class, path) for item in inner])
    elif name is None:
        made.update((key, decode(item, find_class, path)) for key, item in value.items())
    elif name == "map":
        made.update([decode(part, find_class, path) for part in pair] for pair in inner)
    elif name == "object":
        fields = {key: decode(item, find_class, path) for key, item in inner.items()}
        return build(find_class(value["class"]), fields)
    else:
        return COLLECTIONS[name]([decode(item, find_class, path) for item in inner])
    return made
