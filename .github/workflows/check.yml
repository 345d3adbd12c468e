name: Check

on: pull_request

permissions:
  contents: read

env:
  ARCHIVE: archive

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # The pull request's merge commit, and the branch that it goes into.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: stable
      - name: Install benchbook
        run: go install ./cmd/benchbook
      - name: Summarise the runs that this adds
        run: |
          git worktree add --quiet --detach "$RUNNER_TEMP/base" HEAD^1
          mkdir -p "$RUNNER_TEMP/base/$ARCHIVE"
          benchbook changes "$RUNNER_TEMP/base/$ARCHIVE" --archive "$ARCHIVE" >>"$GITHUB_STEP_SUMMARY"
      - name: Validate
        run: benchbook validate --archive "$ARCHIVE" --format github
