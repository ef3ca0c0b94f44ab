# Copy to .github/workflows/. Set the repository variable CROSSCHECK_URL to crosscheck's git URL,
# and BUILD and BENCH to your own commands. Delete the job that you do not need.
name: crosscheck
# Both jobs run the pull request's code, so never use pull_request_target.
on: pull_request
permissions:
  contents: read
env:
  CROSSCHECK_URL: ${{ vars.CROSSCHECK_URL }}
  BASE: ${{ github.base_ref }}
jobs:
  # Compares with the merge base. Fails on a slowdown that is shown, on one of 1.25× that cannot be
  # ruled out, and on a benchmark that fails or is lost.
  speed:
    runs-on: ubuntu-latest
    env:
      BUILD: go test -c -o bench
      BENCH: ./bench -test.run=^$ -test.bench=. -test.benchtime=20ms
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # Fetches the base branch too.
          persist-credentials: false
      - name: Compare speed with the base branch
        run: |
          git clone --quiet --depth 1 "$CROSSCHECK_URL" "$RUNNER_TEMP/crosscheck"
          npx -y deno@2.9.6 run -A "$RUNNER_TEMP/crosscheck/cli.ts" \
            run --base "origin/$BASE" --gate regression \
            --build "$BUILD" --read stdout "$BENCH" \
            --bundle "$RUNNER_TEMP/speed.json" --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: crosscheck-speed
          path: ${{ runner.temp }}/speed.json

  # Fails if a changed Python, JavaScript or TypeScript function answers differently.
  behaviour:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      # Install what your code imports here.
      - name: Compare behaviour with the base branch
        run: |
          git clone --quiet --depth 1 "$CROSSCHECK_URL" "$RUNNER_TEMP/crosscheck"
          npx -y deno@2.9.6 run -A "$RUNNER_TEMP/crosscheck/cli.ts" \
            replay --base "origin/$BASE" --gate regression --format markdown >> "$GITHUB_STEP_SUMMARY"
