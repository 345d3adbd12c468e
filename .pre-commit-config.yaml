# `pre-commit install` turns this on. Without that framework, use `make hook`.
repos:
  - repo: local
    hooks:
      - id: benchbook
        name: benchbook validate
        entry: go run ./cmd/benchbook validate --staged
        language: system
        always_run: true
        pass_filenames: false
        verbose: true
