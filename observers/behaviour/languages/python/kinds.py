"""Says how the objects of one of the project's classes are made, and what can be done with them."""

from __future__ import annotations

import collections.abc
import contextlib
import functools
import inspect
import os
from typing import Any

from .describing import parameters_of
from .handles import SEEN
from .loading import Function, import_file
from .own import is_public, type_of
from .usage import own_classes

MAX_FACTORIES = 2


def gives(function: Any, kind: Any) -> bool:
    hint = getattr(function, "__annotations__", {}).get("return")
    return hint is kind or str(hint).strip("'\"").split(".")[-1] in (kind.__name__, "Self")


def makers_of(kind: Any) -> list[dict[str, Any]]:
    heirs = [it for it in own_classes() if issubclass(it, kind) and it is not kind]
    found = [(type_of(it), it) for it in [kind, *heirs] if not inspect.isabstract(it)]
    own = [
        (f"{type_of(kind)}.{name}", getattr(kind, name))
        for name, it in vars(kind).items()
        if isinstance(it, (classmethod, staticmethod)) and gives(it.__func__, kind)
    ]
    beside = [
        (f"{type_of(kind).split(':')[0]}:{name}", it)
        for name, it in vars(inspect.getmodule(kind)).items()
        if inspect.isfunction(it) and it.__module__ == kind.__module__ and gives(it, kind)
    ]
    factories = [(name, it) for name, it in own + beside if it.__name__[0] != "_"]
    found[1:1] = factories[:MAX_FACTORIES]
    # A private class is made only if there is no other way.
    public = [(name, it) for name, it in found if it.__name__[0] != "_"] or found
    return [
        {"call": name, "parameters": parameters_of(it)}
        for name, it in public
        if "<" not in it.__qualname__
    ]


def members_of(kind: Any) -> list[dict[str, Any]]:
    bases = [it for it in kind.__mro__ if type_of(it) or it.__module__ == collections.abc.__name__]
    found: list[dict[str, Any]] = []
    for name in dict.fromkeys(name for base in bases for name in vars(base) if is_public(name)):
        member = inspect.getattr_static(kind, name)
        if isinstance(member, (property, functools.cached_property)):
            found.append({"get": name, "parameters": []})
        elif inspect.isfunction(member) and name != "__repr__":
            found.append({"method": name, "parameters": (parameters_of(member) or [])[1:]})
    return found


def describe_type(name: str, function: Function) -> dict[str, Any]:
    """Raises if `name` stands for nothing of the project's."""
    path, _, last = name.rpartition(":")
    kind = SEEN.get(name)
    if inspect.isfunction(kind):
        # A wrapper takes what its own code does, whatever it says that it wraps.
        return {"makers": [], "members": [{"parameters": parameters_of(kind, unwrap=False)}]}
    if kind is None and path:
        with contextlib.suppress(OSError):
            kind = getattr(
                import_file(os.path.join(function.root, path), function.root), last, None
            )
    named = (it for key, it in SEEN.items() if key.endswith(f":{last}"))
    kind = (
        kind
        or getattr(function.module, last, None)
        or next(named, None)
        or function.find_class(last)
    )
    if not type_of(kind):
        raise LookupError(name)
    return {"makers": makers_of(kind), "members": members_of(kind)}
