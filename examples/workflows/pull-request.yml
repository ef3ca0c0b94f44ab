# Copy to .github/workflows/. OWNER is the account that holds crosscheck; pin a tag or a commit.
name: crosscheck
# It runs the pull request's code, so never use pull_request_target.
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      # Install the project's dependencies here, unless crosscheck.json has a setup.
      - uses: OWNER/crosscheck@main
