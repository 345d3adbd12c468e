#!/usr/bin/env bash
# Fails if an importable package breaks the Go API of the last release. Needs Go and git.
set -euo pipefail
cd "$(dirname "$0")/.."

release=c1f0e7030681e30fe34b0413e234c7b4fdd09d29
apidiff=golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
GOBIN=$scratch go install "$apidiff"
# Then the release, in a new folder each time, still uses the build cache.
GOFLAGS="$(go env GOFLAGS) -trimpath"
export GOFLAGS

repository() { git -c safe.directory="$PWD" "$@"; }
if ! repository cat-file -e "$release^{commit}" 2>/dev/null; then # A shallow clone.
  repository fetch -q --depth=1 origin "$release"
fi
mkdir "$scratch/release"
repository archive "$release" | tar -C "$scratch/release" -xf -

module=$(go list -m)
(cd "$scratch/release" && "$scratch/apidiff" -m -w "$scratch/release.api" "$module")
# apidiff lists the changes, and exits with 0 either way.
"$scratch/apidiff" -m -incompatible "$scratch/release.api" "$module" >"$scratch/changes"
if [[ -s $scratch/changes ]]; then
  echo "FAILED: these changes break the Go API of ${release:0:7}:" >&2
  cat "$scratch/changes" >&2
  exit 1
fi
echo "The Go API is compatible with ${release:0:7}."
