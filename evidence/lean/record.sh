#!/usr/bin/env bash
# Records this folder's comparison from a clean clone of HEAD. It needs deno, git and lake.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone -q "$here/../.." "$work/crosscheck"
mkdir "$work/out"
cd "$work/out"

lean() { "${DENO:-deno}" run -A ../crosscheck/cli.ts lean "$@"; }
projects=../crosscheck/tests/observers/lean/projects

lean target "$projects/clean" --module Demo --theorem Demo.main \
  --reference "$projects/reference" --out target.json
for observer in replay olean; do
  lean observe "$projects/clean" --target target.json --observer "$observer" \
    --runner "same-machine-$observer" --out "$observer.json"
done
lean compare target.json replay.json olean.json --out receipt.json

cp ./* "$here"
