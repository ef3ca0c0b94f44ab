"""Imports a file as its own project would, and finds a function in it."""

from __future__ import annotations

import collections
import functools
import importlib
import importlib.machinery
import importlib.util
import inspect
import os
import re
import sys
import types
from typing import Any

from .values import Unrepresentable

KNOWN_CLASSES = {kind.__name__: kind for kind in (range, collections.deque, types.SimpleNamespace)}
# What a step may call, besides the project's own code.
EVERYDAY = ("io.StringIO", "io.BytesIO", "numpy.array", "pandas.Series", "pandas.DataFrame")
modules: dict[str, Any] = {}


class NoFunction(Exception):
    pass


def is_package(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "__init__.py"))


def place(path: str) -> tuple[str, list[str]]:
    """The folder to import `path` from, and the packages between them."""
    with open(path, "rb") as file:
        dots = re.findall(rb"^\s*from\s+(\.+)", file.read(), re.MULTILINE)
    # A package needs no __init__.py, so relative imports count as evidence of one.
    least = max(map(len, dots), default=0)
    folder = os.path.dirname(path)
    packages: list[str] = []
    while len(packages) < least or is_package(folder) or is_package(os.path.dirname(folder)):
        parent, name = os.path.split(folder)
        if not name or "." in name or (name == "src" and len(packages) >= least):
            break
        folder, packages = parent, [name] + packages
    return folder, packages


def import_packages(folder: str, packages: list[str]) -> None:
    for depth in range(1, len(packages) + 1):
        name = ".".join(packages[:depth])
        try:
            importlib.import_module(name)
        except ImportError as error:
            # A checkout lacks the version that a build or an installation writes.
            unbuilt = (error.name or "").rstrip("_").endswith("version")
            if not unbuilt and type(error).__name__ != "PackageNotFoundError":
                raise
            sys.modules[name] = types.ModuleType(name)
            sys.modules[name].__path__ = [os.path.join(folder, *packages[:depth])]


def import_file(path: str, root: str) -> Any:
    if path in modules:
        return modules[path]
    folder, packages = place(path)
    above = folder
    while os.path.basename(above) not in ("src", ""):
        above = os.path.dirname(above)
    in_src = os.path.basename(above) == "src"
    for entry in [root, os.path.join(root, "src")] + [above] * in_src + [folder]:
        if os.path.isdir(entry):
            sys.path.insert(0, entry)
    import_packages(folder, packages)
    stem = os.path.splitext(os.path.basename(path))[0].replace(".", "_")
    name = ".".join(packages if stem == "__init__" else packages + [stem])
    module = sys.modules.get(name)
    if getattr(module, "__file__", None) != path:
        if module is not None and stem != "__init__":
            name += "_replayed"
        loader = importlib.machinery.SourceFileLoader(name, path)
        spec = importlib.util.spec_from_file_location(name, path, loader=loader)
        assert spec is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            loader.exec_module(module)
            if packages and stem != "__init__":
                # `import a.b` would have bound it, unless the package has its own use for the name.
                vars(sys.modules[".".join(packages)]).setdefault(stem, module)
        except BaseException:
            sys.modules.pop(name, None)
            raise
    modules[path] = module
    return module


class Function:
    def __init__(self, module: Any, name: str, root: str) -> None:
        self.module, self.name, self.root = module, name, root
        owner: Any = None
        found = module
        if name in EVERYDAY:
            library = name.split(".")[0]
            found = types.SimpleNamespace(**{library: importlib.import_module(library)})
        for part in name.split("."):
            if not hasattr(found, part):
                raise NoFunction()
            owner, found = found, getattr(found, part)
        member = inspect.getattr_static(owner, part, None) if inspect.isclass(owner) else None
        self.is_getter = isinstance(member, (property, functools.cached_property))
        if self.is_getter:
            found = member = getattr(member, "fget", None) or found.func
        if not callable(found):
            raise NoFunction()
        self.call: Any = found
        self.receiver: Any = owner if callable(member) and inspect.isroutine(member) else None
        if isinstance(member, staticmethod):
            self.receiver = None

    def find_class(self, name: str) -> Any:
        home = sys.modules.get(getattr(self.call, "__module__", ""))
        package = self.module.__name__.split(".")[0] + "."
        siblings = [module for key, module in list(sys.modules.items()) if key.startswith(package)]
        for module in [self.module, home] + siblings:
            if inspect.isclass(getattr(module, name, None)):
                return getattr(module, name)
        if name not in KNOWN_CLASSES:
            raise Unrepresentable("there is no class " + name)
        return KNOWN_CLASSES[name]
