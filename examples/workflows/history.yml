# Copy to .github/workflows/, and set BENCH to a command that prints your results. Put the two keys
# from `crosscheck keygen` in the secret HISTORY_KEY and the variable HISTORY_PUBLIC_KEY, and publish
# the branch `history` with GitHub Pages. OWNER is the account that holds crosscheck.
# Both jobs need one steady machine. Let no stranger's pull request run on it.
name: history
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
  pull_request:
permissions:
  contents: read
env:
  BENCH: go test -run=^$ -bench=. ./...
jobs:
  nightly:
    if: github.event_name != 'pull_request'
    runs-on: self-hosted
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/crosscheck@main
        with:
          check: false
      - name: Measure
        run: sh -c "$BENCH" >"$RUNNER_TEMP/results" || echo "::warning::The benchmark failed."
      - name: Append, sign and publish
        env:
          KEY: ${{ secrets.HISTORY_KEY }}
          PUBLIC_KEY: ${{ vars.HISTORY_PUBLIC_KEY }}
        run: |
          commit=$(git rev-parse HEAD)
          git config user.name crosscheck
          git config user.email crosscheck@example.invalid
          # If another job pushes first, start again from its history. Two chains cannot be merged.
          for try in 1 2 3 4 5; do
            if git fetch --quiet origin history; then
              git checkout --quiet --force --detach FETCH_HEAD
              # Never sign a past that this key has not signed before.
              crosscheck verify history.jsonl --signature history.sig.json --key - <<<"$PUBLIC_KEY"
            else git switch --quiet --orphan "history-$try"; fi
            crosscheck history add history.jsonl "$RUNNER_TEMP/results" --commit "$commit"
            rm -f history.sig.json
            crosscheck sign history.jsonl --key - --out history.sig.json <<<"$KEY"
            crosscheck history changes history.jsonl --out index.html
            git add --force history.jsonl history.sig.json index.html
            git commit --quiet --allow-empty --message "Add the run of $commit"
            if git push --quiet origin HEAD:refs/heads/history; then exit 0; fi
            sleep "$try"
          done
          exit 1

  gate:
    if: github.event_name == 'pull_request'
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/crosscheck@main
        with:
          check: false
      - name: Compare with the present level
        run: |
          sh -c "$BENCH" >"$RUNNER_TEMP/results"
          git fetch --quiet --depth 1 origin history
          git show FETCH_HEAD:history.jsonl >"$RUNNER_TEMP/history.jsonl"
          crosscheck compare "$RUNNER_TEMP/history.jsonl" "$RUNNER_TEMP/results" \
            --gate regression --format markdown >>"$GITHUB_STEP_SUMMARY"
