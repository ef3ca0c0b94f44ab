"""Keeps a tree's compiled modules in the scratch folder, so that a fresh process starts quickly."""

from __future__ import annotations

import marshal
import os
import zlib
from types import CodeType

from .probes import Probes


class Cache:
    def __init__(self, root: str, scratch: str, probes: Probes) -> None:
        self.root, self.scratch, self.probes = os.path.join(root, ""), scratch, probes

    def code_of(self, path: str) -> CodeType | None:
        """None for what is installed, which has compiled files of its own."""
        if not path.startswith(self.root) or "-packages" in path[len(self.root) :]:
            return None
        kept = os.path.join(
            self.scratch, f"{zlib.crc32(os.fsencode(path))}.{os.path.basename(path)}c"
        )
        if os.path.exists(kept):
            with open(kept, "rb") as file:
                code: CodeType = marshal.load(file)
            return code
        with open(path, "rb") as file:
            code = self.probes.compiled(path) or compile(
                file.read(), path, "exec", dont_inherit=True
            )
        # A process that is ended half-way must not leave half a file.
        with open(kept + ".part", "wb") as part:
            marshal.dump(code, part)
        os.replace(kept + ".part", kept)
        return code
