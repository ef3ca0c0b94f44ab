"""Keeps an editable install of the working tree from standing in for a copy that is under test."""
import importlib.util
import os
import sys


class Redirect:
    def __init__(self, origin, root):
        self.origin, self.root = os.path.join(origin, ""), os.path.join(root, "")
        prefixes = [os.path.join(os.path.realpath(each), "") for each in (sys.prefix, sys.base_prefix)]
        # A virtual environment may lie in the working tree, and is no part of it.
        self.apart = [each for each in prefixes if not self.origin.startswith(each)] + [self.root]

    def moved(self, path):
        real = os.path.join(os.path.realpath(path), "")
        installed = real.startswith(tuple(self.apart)) or "site-packages" in real[len(self.origin) :]
        if installed or not real.startswith(self.origin):
            return path
        return os.path.normpath(self.root + real[len(self.origin) :])

    def find_spec(self, name, path=None, target=None):
        others = [finder for finder in sys.meta_path if finder is not self]
        specs = (each.find_spec(name, path, target) for each in others if hasattr(each, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None:
            return None
        if not spec.has_location:
            folders = list(spec.submodule_search_locations or ())
            if folders != [self.moved(folder) for folder in folders]:
                spec.submodule_search_locations = [self.moved(folder) for folder in folders]
            return spec
        file = self.moved(spec.origin)
        if file == spec.origin:
            return spec
        if not os.path.isfile(file):
            raise ModuleNotFoundError("No module named %r" % name, name=name)
        return importlib.util.spec_from_file_location(name, file)


def redirect(origin, root):
    """Whatever would be imported from the working tree at `origin` is imported from `root`."""
    finder = Redirect(origin, root)
    sys.path[:] = [entry and finder.moved(entry) for entry in sys.path]
    sys.meta_path.insert(0, finder)
