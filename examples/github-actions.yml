# Copy to .github/workflows/. Set the repository variable CROSSCHECK_URL to crosscheck's git URL,
# and A and B to the chains that your harnesses write.
name: crosscheck
on: [push, pull_request]
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    env:
      CROSSCHECK_URL: ${{ vars.CROSSCHECK_URL }}
      A: results/a.json
      B: results/b.json
      TOLERANCE: 1%
    steps:
      - uses: actions/checkout@v4
      - name: Get crosscheck
        run: |
          git clone --quiet --depth 1 "$CROSSCHECK_URL" "$RUNNER_TEMP/crosscheck"
      # Run your harnesses here.
      - name: Compare
        run: |
          compare() {
            npx -y deno@2.9.6 run -R "$RUNNER_TEMP/crosscheck/cli.ts" \
              crosscheck "$A" "$B" --tol "$TOLERANCE" --format "$1"
          }
          # Write every report, then fail by verdict: 3 DIVERGENT, 4 INCOMPARABLE, 5 INVALID.
          status=0
          compare markdown >> "$GITHUB_STEP_SUMMARY" || status=$?
          compare junit > crosscheck-junit.xml || status=$?
          compare json > crosscheck-receipt.json || status=$?
          exit "$status"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: crosscheck
          path: |
            crosscheck-junit.xml
            crosscheck-receipt.json
