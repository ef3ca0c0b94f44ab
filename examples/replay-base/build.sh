#!/bin/sh
# Builds a small, synthetic repository in FOLDER. Its last change is a plausible optimisation that
# keeps the tests green, and returns None for an empty list.
set -eu
mkdir "${1:?usage: build.sh FOLDER, which must not exist yet}"
cd "$1"
git init -q -b main
commit() {
  git add -A
  git -c user.name=Example -c user.email=example@example.com -c commit.gpgsign=false commit -qm "$1"
}

echo __pycache__/ >.gitignore
cat >spans.py <<'END'
def merge(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The spans in order, with those that overlap joined."""
    merged = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged
END
cat >test_spans.py <<'END'
import unittest

from spans import merge


class Merge(unittest.TestCase):
    def test_joins_overlaps(self):
        self.assertEqual(merge([(4, 9), (1, 5)]), [(1, 9)])

    def test_keeps_gaps(self):
        self.assertEqual(merge([(1, 2), (5, 6)]), [(1, 2), (5, 6)])
END
commit "Merge spans"

git checkout -q -b faster
cat >spans.py <<'END'
def merge(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The spans in order, with those that overlap joined."""
    if not spans:
        return
    (low, high), *rest = sorted(spans)
    merged = []
    for start, end in rest:
        if start > high:
            merged.append((low, high))
            low, high = start, end
        elif end > high:
            high = end
    return merged + [(low, high)]
END
commit "Build each merged span only once"
