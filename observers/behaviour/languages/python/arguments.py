"""Makes the arguments of a case's steps from tagged JSON."""

from __future__ import annotations

import builtins
import collections
import datetime
import decimal
import enum
import fractions
import inspect
import itertools
import pathlib
import re
from collections.abc import Callable
from typing import Any

from .effects import Effects
from .values import MAPS, Encoder, Unrepresentable

# The field that holds a constructor's `*args`.
REST = "*"
SCALARS: dict[str, Callable[[Any], Any]] = {
    "float": float,
    "bigint": int,
    "undefined": lambda _: None,
    "default": lambda _: None,
    "decimal": decimal.Decimal,
    "fraction": lambda v: fractions.Fraction(*v) if isinstance(v, list) else fractions.Fraction(v),
    "complex": lambda parts: complex(*(float(it["v"]) if type(it) is dict else it for it in parts)),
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


def build(kind: Any, fields: dict[str, Any], stored: bool) -> Any:
    """An instance, from its constructor's arguments by name. A `stored` one may list its fields."""
    if issubclass(kind, enum.Enum):
        return kind[fields["name"]]
    if kind is range:
        return range(fields["start"], fields["stop"], fields["step"])
    if kind is collections.deque:
        return kind(fields["items"])
    if kind.__module__ == "types":
        return kind(**fields)
    signature, placed = inspect.signature(kind), []
    if REST in fields:
        first = itertools.takewhile(
            lambda it: it.kind != it.VAR_POSITIONAL, signature.parameters.values()
        )
        placed = [fields.pop(it.name, it.default) for it in first] + fields.pop(REST)
    try:
        signature.bind(*placed, **fields)
    except TypeError:
        if not stored:
            raise Unrepresentable(f"{kind.__name__} takes other arguments") from None
        instance = object.__new__(kind)
        for name, value in fields.get("__dict__", fields).items():
            object.__setattr__(instance, name, value)
        return instance
    return kind(*placed, **fields)


class Arguments:
    """For one case. `results` are those of its steps, by name."""

    def __init__(self, find_class: Callable[[str], Any], effects: Effects, stored: bool) -> None:
        self.find_class, self.effects, self.stored = find_class, effects, stored
        # The label of each stand-in so far.
        self.stand_ins: list[str] = []
        self.results: dict[str, Any] = {}
        self.names: dict[int, str] = {}

    def remember(self, name: str, result: Any) -> None:
        self.results[name] = result
        if not isinstance(result, (str, bytes, int, float, tuple, enum.Enum, type(None))):
            self.names.setdefault(id(result), name)

    def leaving_out(self, callee: Any, given: list[Any]) -> Any:
        """`callee`, but without the arguments that `given` says are left out."""
        gaps = [at for at, it in enumerate(given) if type(it) is dict and it.get("$") == "default"]
        if not gaps:
            return callee
        signature, first = inspect.signature(callee), gaps[0]

        def call(*args: Any, **kwargs: Any) -> Any:
            later = zip(range(first + 1, len(args)), given[first]["names"])
            named = {name: args[at] for at, name in later if at not in gaps}
            try:
                signature.bind(*args[:first], **named, **kwargs)
            except TypeError:
                # It has other names for its arguments, as a plan's function may.
                usual = {at: self.value(given[at].get("v")) for at in gaps}
                for at, each in enumerate(signature.parameters.values()):
                    if at in gaps and each.default is not each.empty:
                        usual[at] = each.default
                args, named = tuple(usual.get(at, it) for at, it in enumerate(args)), {}
            else:
                args = args[:first]
            return callee(*args, **named, **kwargs)

        return call

    def stand_in(self, value: dict[str, Any], label: str) -> Any:
        answers, names = itertools.cycle(value["v"] or [None]), value.get("names", [])
        # Listeners that are passed alike get numbers, or it would not show which one is called.
        self.stand_ins.append(label)
        if self.stand_ins.count(label) > 1:
            label += str(self.stand_ins.count(label))

        def answer(*args: Any, **kwargs: Any) -> Any:
            # Passing an argument by name, and not by place, is the same call.
            by_name = itertools.takewhile(lambda it: it in kwargs, names[len(args) :])
            placed = [*args, *[kwargs.pop(name) for name in by_name]]
            seen = Encoder(names=self.names).value
            named = {"kwargs": seen(kwargs)} if kwargs else {}
            if not value.get("quiet"):
                self.effects.add({"called": label, "args": seen(placed), **named})
            made = self.value(next(answers), "callback")
            if isinstance(made, BaseException):
                raise made
            return made

        async def answer_later(*args: Any, **kwargs: Any) -> Any:
            return answer(*args, **kwargs)

        return answer_later if value.get("async") else answer

    def staged(self, value: dict[str, Any], label: str) -> Any:
        name, inner = value["$"], value["v"]
        if name == "result":
            return self.results[inner]
        if name == "function":
            return self.stand_in(value, label)
        if name == "error":
            return (getattr(builtins, inner, None) or self.find_class(inner))()
        path = self.effects.file(inner, value.get("text"))
        return path if value.get("class") == "str" else pathlib.Path(path)

    def value(self, value: Any, label: str = "callback", path: tuple[Any, ...] = ()) -> Any:
        """`label` is what a stand-in in this place is called."""
        kind = type(value)
        if kind is not list and kind is not dict:
            return value
        name = value.get("$") if kind is dict else "list"
        inner = value.get("v") if kind is dict else value
        if name in SCALARS:
            return SCALARS[name](inner)
        if name in ("result", "function", "error", "path"):
            return self.staged(value, label)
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
            made.extend([self.value(item, label, path) for item in inner])
        elif name is None:
            made.update((key, self.value(item, key, path)) for key, item in value.items())
        elif name == "map":
            for key, item in inner:
                made[self.value(key, label, path)] = self.value(item, label, path)
        elif name == "object":
            fields = {key: self.value(item, key, path) for key, item in inner.items()}
            return build(self.find_class(value["class"]), fields, self.stored)
        else:
            return COLLECTIONS[name]([self.value(item, label, path) for item in inner])
        return made
