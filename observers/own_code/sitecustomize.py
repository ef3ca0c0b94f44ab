"""Makes Python import the project from the tree under test.

`run --base` and `replay --base` put this folder on PYTHONPATH, so every interpreter loads it.
Without it, an editable install would give both sides the checkout's code.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location

TYPE_CHECKING = False  # Importing typing would add to the time of every start.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

TREE = os.environ["CROSSCHECK_TREE"]
# The checkout, and the other side's tree, from which a build may have installed the project.
FOREIGN = os.environ["CROSSCHECK_FOREIGN"].split(os.pathsep)


def moved(path: str) -> str:
    """The path in this tree, if `path` is the project's own code somewhere else."""
    real = os.path.realpath(path)
    if "-packages" in real or real.startswith(os.path.realpath(sys.base_prefix) + os.sep + "lib"):
        return path
    for root in FOREIGN:
        if (real + os.sep).startswith(root + os.sep):
            return TREE + real[len(root) :]
    return path


def copied_files() -> dict[str, str]:
    """The files that were installed as copies from a foreign folder, each with that folder."""
    files = {}
    for site in filter(lambda path: path.endswith("-packages") and os.path.isdir(path), sys.path):
        for name in filter(lambda name: name.endswith(".dist-info"), os.listdir(site)):
            origin = os.path.join(site, name, "direct_url.json")
            if not os.path.exists(origin):
                continue
            import json
            from urllib.parse import unquote

            with open(origin, encoding="utf-8") as file:
                stated = json.load(file)
            folder = unquote(stated["url"]).replace("file://", "", 1)
            if stated.get("dir_info", {}).get("editable") or moved(folder) == folder:
                continue
            with open(os.path.join(site, name, "RECORD"), encoding="utf-8") as file:
                files.update({os.path.join(site, line.split(",")[0]): folder for line in file})
    return files


class Redirect:
    """Asks the other finders, and corrects an answer that lies outside this tree."""

    copied = copied_files()

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        others = (it for it in sys.meta_path if it is not cls and hasattr(it, "find_spec"))
        found = (finder.find_spec(name, path, target) for finder in others)
        spec = next(filter(None, found), None)
        if spec is None:
            return None
        if spec.origin is None or not spec.has_location:
            folders = list(spec.submodule_search_locations or ())
            if folders != [moved(folder) for folder in folders]:
                spec.submodule_search_locations = [moved(folder) for folder in folders]
            return spec
        if spec.origin in cls.copied:
            sys.exit(
                f"crosscheck: {name} was installed from {cls.copied[spec.origin]}, so both sides "
                "would run that one copy. In --build or --setup, install it into a virtual "
                "environment in the tree."
            )
        own = moved(spec.origin)
        if own == spec.origin:
            return spec
        if not os.path.exists(own):
            raise ModuleNotFoundError(
                f"{name} is not in this tree. Make it in --build or --setup.", name=name
            )
        return spec_from_file_location(name, own)


def load_usual() -> None:
    """Runs the sitecustomize that this one hides, as Debian's."""
    sys.path[:] = [path for path in sys.path if path != os.path.dirname(__file__)]
    spec = PathFinder.find_spec("sitecustomize")
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(module_from_spec(spec))


load_usual()
sys.path[:] = [moved(path) for path in sys.path]
sys.meta_path.insert(0, Redirect)
