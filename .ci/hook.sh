#!/usr/bin/env bash
# Drives real commits through every form of the hook. Needs Go, git, make and pre-commit.
# shellcheck source-path=SCRIPTDIR source=lib/scratch.bash disable=SC1091,SC2154
source "$(dirname "$0")/lib/scratch.bash"

commit() { git add -A && git commit -m "$1"; }

# blocked PATTERN: the files in the work tree cannot be committed, for that reason.
blocked() {
  local before
  before=$(git rev-parse HEAD)
  fails commit "Must not pass"
  shows "$1"
  [[ $(git rev-parse HEAD) == "$before" ]] || fail "a commit was made"
  git reset -q --hard
}

try_commits() {
  local results=archive/results
  sweep 101.23456 >$results/good.json
  passes commit "A good file"
  shows "$results/good.json:1: .*not recorded"

  sweep '"fast"' >$results/broken.json
  blocked "$results/broken.json:3: error: .*\[schema\]"

  cp $results/good.json $results/the-copy.json
  blocked "$results/the-copy.json:1: error: .*good.json.*\[duplicate\]"

  sweep 55.43219 ', "memory_log": ["serve --api-key hunter2secret"]' >$results/leaky.json
  blocked "$results/leaky.json:4: error: .*\[secret\]"
  hides hunter2

  # The index is judged: neither a mended work tree nor a broken untracked file counts.
  sweep '"fast"' >$results/next.json
  git add $results/next.json
  sweep 66.54321 >$results/next.json
  fails git commit -m "Broken in the index"
  shows "$results/next.json:3: error"
  git add $results/next.json
  echo '{' >$results/untracked.json
  passes git commit -m "Sound in the index"
  hides "good.json"
  rm $results/untracked.json

  # A commit that only deletes can break the archive: here it takes away what declared a copy.
  cp $results/good.json $results/the-copy.json
  echo 'duplicate_of: good.json' >$results/the-copy.json.meta.yaml
  passes commit "A declared copy"
  rm $results/the-copy.json.meta.yaml
  blocked "$results/the-copy.json:1: error: .*\[duplicate\]"
  rm $results/the-copy.json*
  passes commit "Only deletes"
  shows "0 errors"
}

start() {
  say "$1"
  cd "$scratch" || exit
  passes "$scratch/bin/benchbook" init "${@:2}"
  cd "$2" || exit
}

passes go -C tool build -o "$scratch/bin/" ./cmd/benchbook
passes pre-commit validate-manifest tool/.pre-commit-hooks.yaml

start "pre-commit builds benchbook from a git URL" built --tool-repo "$tool_url@$tool_rev"
passes pre-commit install
try_commits

export PATH=$scratch/bin:$PATH
start "pre-commit uses the installed benchbook" installed
passes pre-commit install
try_commits

start "the hook benchbook-system" system --tool-repo "$tool_url@$tool_rev"
sed -i 's/id: benchbook$/id: benchbook-system/' .pre-commit-config.yaml
passes pre-commit install
try_commits

start "make hook" plain
passes make hook
try_commits

say "pre-commit, in a repository that is read in place"
cd "$scratch" || exit
git init -q -b main adopted
cd adopted || exit
mkdir bench
sweep 101.23456 >bench/good.json
echo '*.tmp' >.gitignore
passes commit "The owner's own"
passes benchbook init --here
shows "add /public/ to your .gitignore"
echo /public/ >>.gitignore
passes pre-commit install
passes benchbook site
passes commit "Adopt benchbook"
shows "^1 run in 1 file: 0 errors"
[[ -z $(git ls-files public) ]] || fail "the built site was committed"
sweep '"fast"' >bench/broken.json
blocked "^bench/broken.json:3: error: .*\[schema\]"
sweep 66.54321 >bench/next.json
passes commit "A good file"
shows "^2 runs in 2 files: 0 errors"

for install in "pre-commit install" "make hook"; do
  say "$install, in this repository"
  cd "$scratch" || exit
  rm -rf "$scratch/own"
  git clone -q "$tool_url" "$scratch/own"
  cd "$scratch/own" || exit
  passes sh -c "$install"
  sweep '"fast"' >archive/results/broken.json
  blocked "archive/results/broken.json:3: error"
  sweep 101.23456 >archive/results/good.json
  passes commit "A good file"
  shows "Not shown: [0-9]+ in files that this commit leaves alone"
done
