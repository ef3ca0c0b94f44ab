#!/bin/sh
# Builds a small, synthetic repository in FOLDER. Its branch gives the same answers as main, but
# takes quadratic time.
set -eu
mkdir "${1:?usage: pull-request.sh FOLDER, which must not exist yet}"
cd "$1"
git init -q -b main
commit() {
  git add -A
  git -c user.name=Example -c user.email=example@example.com -c commit.gpgsign=false commit -qm "$1"
}

echo __pycache__/ >.gitignore
cat >ids.py <<'END'
def unique(ids: list[int]) -> list[int]:
    return list(dict.fromkeys(ids))
END
cat >bench.py <<'END'
from timeit import timeit

from ids import unique

if __name__ == "__main__":
    ids = list(range(2000))
    print("lane,metric,value,unit")
    print(f"unique,time,{timeit(lambda: unique(ids), number=1)},s")
END
commit "List each id once"

git checkout -q -b tidy
cat >ids.py <<'END'
def unique(ids: list[int]) -> list[int]:
    return sorted(set(ids), key=ids.index)
END
commit "Say that the order is kept"
