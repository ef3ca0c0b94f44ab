#!/bin/sh
# Builds a small, synthetic repository in FOLDER. The branch of the node one moves a boundary. That of
# the python one gives the same answers as main, but takes quadratic time.
set -eu
mkdir "${1:?usage: pull-request.sh FOLDER [node|python]}"
cd "$1"
git init -q -b main
commit() {
  git add -A
  git -c user.name=Example -c user.email=example@example.com -c commit.gpgsign=false commit -qm "$1"
}

if [ "${2:-python}" = node ]; then
  echo '{ "type": "module", "scripts": { "test": "node --test" } }' >package.json
  cat >cart.js <<'END'
export function shipping(total) {
  if (total < 50) return 5;
  return 0;
}
END
  cat >cart.test.js <<'END'
import assert from "node:assert";
import test from "node:test";
import { shipping } from "./cart.js";

test("a small order pays", () => assert.equal(shipping(20), 5));
test("a large order ships free", () => assert.equal(shipping(80), 0));
END
  commit "Ship large orders free"
  git checkout -q -b tidy
  cat >cart.js <<'END'
export function shipping(total) {
  return total > 50 ? 0 : 5;
}
END
  commit "Tidy up"
  exit
fi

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
