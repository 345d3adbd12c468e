# Sourced by the end-to-end scripts. It gives them a folder outside the checkout,
# $scratch, and in it a git repository of the checkout's files, $tool_url at $tool_rev.
# shellcheck shell=bash disable=SC2034
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

# The caller's settings of git, make and pre-commit must not reach the scratch repositories.
unset "${!GIT_@}" "${!GITHUB_@}" MAKEFLAGS MAKELEVEL ARCHIVE OUT PLATFORMS SKIP
export GIT_CONFIG_GLOBAL=$scratch/gitconfig GIT_CONFIG_NOSYSTEM=1 PRE_COMMIT_HOME=$scratch/pre-commit
# pre-commit moves GOPATH, and would download every module again.
GOMODCACHE=$(go env GOMODCACHE)
export GOMODCACHE
# Then builds in different folders share the build cache.
GOFLAGS="$(go env GOFLAGS) -trimpath"
export GOFLAGS CGO_ENABLED=0

say() { printf -- '-- %s\n' "$*"; }

fail() {
  printf 'FAILED: %s\n' "$*" >&2
  cat "$scratch/output" >&2
  exit 1
}

# passes COMMAND... and fails COMMAND... keep the command's output for shows and hides.
passes() { "$@" >"$scratch/output" 2>&1 || fail "$* did not succeed"; }
fails() { ! "$@" >"$scratch/output" 2>&1 || fail "$* succeeded"; }
shows() { grep -Eq -- "$1" "$scratch/output" || fail "the output lacks: $1"; }
hides() { ! grep -Eq -- "$1" "$scratch/output" || fail "the output holds: $1"; }

# sweep FIGURE [MORE] prints a result file of one run, with its figure on line 3 and MORE on line 4.
sweep() { printf '{"g/mtp1-b512": {\n"startup": true,\n"decode_tps": {"code": %s, "prose": 88.76543}\n%s}}\n' "$1" "${2:-}"; }

mkdir "$scratch/tool"
git -c safe.directory="$checkout" -C "$checkout" ls-files -z --cached --others --exclude-standard |
  tar -C "$checkout" --null --ignore-failed-read -T - -cf - | tar -C "$scratch/tool" --no-same-owner -xf -
git config --global user.name test
git config --global user.email test@example.invalid
# Otherwise git may repack in the background, while a repository is cloned or removed.
git config --global maintenance.auto false
git config --global gc.auto 0
git -C "$scratch/tool" init -q -b main
git -C "$scratch/tool" add -A
git -C "$scratch/tool" commit -q -m "The checkout"
tool_url=file://$scratch/tool
tool_rev=$(git -C "$scratch/tool" rev-parse HEAD)
cd "$scratch"
