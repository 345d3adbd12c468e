# Duplicates cross files, so both hooks check the whole archive on every commit,
# also one that only deletes. `verbose` shows the warnings of a commit that passes.
- id: benchbook
  name: benchbook validate
  description: Audit the benchmark archive as the commit will hold it. Builds benchbook with Go.
  entry: benchbook validate --staged
  language: golang
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: benchbook-system
  name: benchbook validate
  description: Audit the benchmark archive as the commit will hold it. Uses the benchbook on PATH.
  entry: benchbook validate --staged
  language: system
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
