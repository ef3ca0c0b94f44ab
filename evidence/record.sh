#!/usr/bin/env bash
# Runs both harnesses on a collection, and writes the chains and bundle of each comparison.
# It needs deno, python3, git and curl.
set -euo pipefail

if (($# < 2 || $# > 3)); then
  echo "usage: evidence/record.sh DATA REVISION [OUT]" >&2
  echo "DATA holds corpus.json, queries.json and qrels.json, and REVISION is its name." >&2
  exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
data=$1 revision=$2 out=${3:-$here}
deno=${DENO:-deno}
work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$work"' EXIT

crosscheck() { "$deno" run -RWS --allow-run "$here/../cli.ts" "$@"; }

mkfifo "$work/address"
"$deno" run --allow-net=127.0.0.1 "$here/bm25_sqlite.ts" >"$work/address" &
server=$!
read -r endpoint <"$work/address"

for variant in natural matched; do
  mkdir "$work/$variant"
  crosscheck context --source "$here" --runtime python --runtime deno \
    --input corpus="$data/corpus.json" --input queries="$data/queries.json" \
    --input qrels="$data/qrels.json" --dataset "$revision" --model bm25-k1=1.2-b=0.75 \
    --param k1=1.2 --param b=0.75 --param top_k=10 --param variant="$variant" \
    --out "$work/context.json"

  python3 "$here/bm25.py" "$data" "$work/context.json" >"$work/chain.json"
  crosscheck adapt "$work/chain.json" --out "$work/$variant/python.json"

  {
    printf '{'
    for name in corpus queries qrels; do
      printf '"%s":' "$name"
      cat "$data/$name.json"
      printf ','
    done
    printf '"variant":"%s"}' "$variant"
  } >"$work/request.json"
  curl -sS --fail-with-body --noproxy 127.0.0.1 -H 'content-type: application/json' \
    --data-binary @"$work/request.json" "$endpoint" -o "$work/run.json" ||
    { cat "$work/run.json" >&2 && exit 2; }
  crosscheck adapt "$work/run.json" --context "$work/context.json" --inputs "$work/request.json" \
    --out "$work/$variant/sqlite.json"

  crosscheck bundle "$work/$variant/"{python,sqlite}.json --out "$work/$variant/bundle.json"
done

# Only now, so that the first comparison's files do not make the tree dirty for the second.
mkdir -p "$out"
cp -R "$work/natural" "$work/matched" "$out"
