#!/usr/bin/env bash
# observe.sh TREE FOLDER: has the command in TREE run, replay and review small synthetic programs.
# Each thing that it stores goes in a folder of FOLDER that is named for its kind.
set -euo pipefail
tree=$1 out=$2 work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_NAME=ci GIT_{AUTHOR,COMMITTER}_EMAIL=ci@example.com
mkdir -p "$out"/{run,replay,base,review,corpus}
cd "$work"

# Any verdict will do, but the command must have run.
crosscheck() {
  "$DENO" run -A "$tree/cli.ts" "$@" >/dev/null 2>"$work/log" || [[ $? == [34] ]] || {
    cat "$work/log" >&2
    exit 1
  }
}

# stores KIND/NAME WORDS…: keeps the command's receipt, bundle and, unless it is a review, recordings.
stores() {
  local name=$out/$1 record=(--record "$out/$1")
  [[ $1 == review/* ]] && record=()
  crosscheck "${@:2}" --out "$name.json" --bundle "$name.bundle.json" "${record[@]}"
}

reports() { echo "echo x >>count; echo BenchmarkA 9 \$(($1 + \$(wc -l <count) * 37 % $2)) ns/op"; }
for gate in any worse regression; do
  for b in "1000 9" "2000 9" "500 9" "800 900"; do
    stores "run/$gate-${b// /-}" run "$(reports 1000 9)" "$(reports $b)" --read stdout --rounds 30 --gate $gate
  done
  stores "run/$gate-few" run "$(reports 1000 9)" "$(reports 4000 9)" --read stdout --rounds 3 --gate $gate
  stores "run/$gate-equal" run "$(reports 1000 1)" "$(reports 1000 1)" --read stdout --gate $gate
done
stores run/wall run 'sleep 0.01' 'sleep 0.03' --rounds 12
stores run/failed run true false

cat >m.py <<'END'
import time
def half(n: int): return n // 2
def halve(n: int): return n / 2
def strict(n: int):
    if n < 0: raise ValueError("negative")
    return n
def misspelt(n: int):
    if n < 0: raise ValueErorr("negative")
    return n
def clock(n: int): return time.time_ns() if n == 0 else n + 1
def tiny(n: int): return n * 6e-34
def tinier(n: int): return n * -1e-23
END
examples=$tree/examples/replay
for pair in "half half" "half halve" "strict misspelt" "clock half" "tiny tinier" "half absent"; do
  read -r a b <<<"$pair"
  stores "replay/$a-$b" replay "m.py:$a" "m.py:$b" --sweep 100 --corpus "$out/corpus/m.jsonl"
done
stores replay/three replay "$examples"/{plain.ts,fast.ts,median.py}:median --sweep 100 --gate regression

sh "$tree/examples/replay-base/build.sh" spans
cd spans
stores base/tests replay --base main --sweep 100 --tests 'python3 -m unittest' --corpus "$out/corpus/spans.jsonl"
stores base/intended replay --base main --sweep 100 --intended merge --gate regression
printf 'def added(n):\n    return n\n' >>spans.py
echo 'limit: 3' >settings.yaml
stores base/unchecked replay --base HEAD --sweep 100 --gate regression

sh "$tree/examples/review/repository.sh" "$work/pages"
cd "$work/pages"
saved=$tree/examples/review
stores review/probed review ingest "$saved/reply.txt" --pack "$saved/pack.json" --probe
stores review/opinion review ingest "$saved/reply.txt" --pack "$saved/pack.json" --gate findings
echo 'TOKEN=synthetic' >.env
echo '// A comment.' >>pages.ts
git add -A
crosscheck review pack --staged --out "$out/review/pack.json"
hash=$(sed -n 's/^  "hash": "\(.*\)"/\1/p' "$out/review/pack.json")
clean="{\"pack\": \"$hash\", \"findings\": []}"
draft="{\"pack\": \"$hash\", \"findings\": [{\"summary\": \"A draft.\"}]}"
stores review/clean review --pack "$out/review/pack.json" --reviewer "echo '$clean'" --probe
stores review/thinking review --pack "$out/review/pack.json" --reviewer "echo '$draft'; echo '</think>'; echo '$clean'"
stores review/failed review --pack "$out/review/pack.json" --reviewer false
