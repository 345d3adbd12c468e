# To release, raise Release in internal/version/version.go, and push the tag vRELEASE.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          # Not go.mod's version, which is a minimum and lacks later security fixes.
          go-version: stable
          cache: false
      - name: Check the tag
        run: |
          version=$(go run ./cmd/benchbook --version)
          if [ "v${version##* }" != "$GITHUB_REF_NAME" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but the source is $version. Raise Release in internal/version/version.go."
            exit 1
          fi
      - name: Test
        run: make test TESTFLAGS=-timeout=30m
      - name: Build the archives
        run: make dist
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
