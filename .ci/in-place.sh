#!/usr/bin/env bash
# Takes a repository with its own docs/ site through init --here, an overwrite, a rename, a deletion and a
# stranger's upload. It runs the workflows' shell steps with no variables set. Needs Go, git, python3 and actionlint.
# shellcheck source-path=SCRIPTDIR source=lib/scratch.bash disable=SC1091,SC2154
source "$(dirname "$0")/lib/scratch.bash"
source "$checkout/.ci/lib/runner.bash"

owner=$scratch/owner origin=$scratch/origin.git site=public/benchmarks
export GITHUB_REF_NAME=master
passes go -C tool build -o "$scratch/bin/" ./cmd/benchbook
benchbook=$scratch/bin/benchbook

# result CARD FIGURE prints llama-bench's output for one test.
result() {
  printf '[{"build_commit": "4293b38", "build_number": 7000, "cpu_info": "AMD Ryzen 5 5600", "gpu_info": "NVIDIA GeForce RTX %s",
"backends": "CUDA", "model_filename": "Heron-8B-Q4_K_M.gguf", "model_type": "llama 8B Q4_K - Medium", "n_gpu_layers": 99,
"n_prompt": 0, "n_gen": 128, "avg_ts": %s, "stddev_ts": 0.1}]\n' "$1" "$2"
}

# job WORKFLOW JOB: runs one with the program that is built already. The pull request builds its own.
job() { PATH=$scratch/bin:$PATH steps "$@" "steps.pages.outputs.base_url=$base_url" "skip=Fetch benchbook"; }

# publish MESSAGE RUN...: pushes the owner's changes, and checks that the site has just these files and figures.
publish() {
  say "$1"
  git -C "$owner" add -A
  git -C "$owner" commit -q --allow-empty -m "$1"
  git -C "$owner" push -q origin master
  on_runner "$origin"
  passes job pages.yml build
  cmp public/index.html "$owner/docs/index.html" || fail "the owner's site was replaced"
  passes crawl "$site" "$base_url/benchmarks"
  passes python3 -c 'import csv, sys
print(*sorted(row["file"] + "=" + row["value"] for row in csv.DictReader(sys.stdin)))' <"$site/data/runs.csv"
  [[ $(<"$scratch/output") == "${*:2}" ]] || fail "the site should have: ${*:2}"
}

git init -q --bare -b master "$origin"
git init -q -b master "$owner"
cd "$owner" || exit
git remote add origin "$origin"
mkdir -p docs bench/desk bench/old
echo '<h1>My own site</h1>' >docs/index.html
printf '# Mine\n\n<!-- benchbook:table -->\n<!-- /benchbook -->\n' >README.md
result 3060 55.1 >bench/desk/a.json
result 3090 110.2 >bench/old/b.json
result 4090 9.9 >bench/old/bad.json
git add -A
git commit -q -m "The owner's own"

passes "$benchbook" init --here --tool-repo "$tool_url@$tool_rev"
passes "$benchbook" suggest --write
echo 'paths: [{match: "**/new*", engine: vllm}]' >>benchbook.yaml
git diff --quiet || fail "a file of the owner's was changed"
passes actionlint
publish "init --here" bench/desk/a.json=55.1 bench/old/b.json=110.2 bench/old/bad.json=9.9

result 3060 57.3 >"$owner/bench/desk/a.json"
publish "an overwrite" bench/desk/a.json=57.3 bench/old/b.json=110.2 bench/old/bad.json=9.9

git -C "$owner" mv bench/old bench/2026
publish "a rename" bench/2026/b.json=110.2 bench/2026/bad.json=9.9 bench/desk/a.json=57.3

rm "$owner/bench/2026/bad.json"
publish "a deletion" bench/2026/b.json=110.2 bench/desk/a.json=57.3

say "a stranger follows the site's link"
grep -q 'llama-bench -m MODEL.gguf -p 0 -n 128 ' "$site/contribute.html" || fail "the site lacks the command"
folder=$(sed -n 's|.*/me/repo/upload/master/\([^"]*\)".*|\1|p' "$site/contribute.html")
pull_request "$origin" "$folder/result.json" < <(result 3080 88.8)
passes steps check.yml check
passes cat "$GITHUB_STEP_SUMMARY"
shows "^## 1 run added"
shows "ranks #2 of 3"
shows "result.json.meta.yaml"
git -C "$owner" pull -q "$fork" master
publish "the merge" bench/2026/b.json=110.2 bench/desk/a.json=57.3 "$folder/result.json=88.8"

say "the README's table follows, and is not read as results"
passes job pages.yml readme
git -C "$owner" pull -q origin master
grep -q 88.8 "$owner/README.md" || fail "the README's table lacks the new result"
cd "$owner" || exit
passes "$benchbook" validate --staged
shows "^3 runs in 3 files: 0 errors"

say "the owner's rules leave alone what benchbook files"
result 5090 190.4 | passes "$benchbook" add - --name new.json
passes "$benchbook" export --format csv
shows "^benchbook-added/new.json/1,.*,llama.cpp,"

say "beside a site that a workflow publishes"
git rm -q .github/workflows/pages.yml
cat >.github/workflows/site.yml <<'YAML'
on: push
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/benchbook
        with:
          path: docs/benchmarks
      - uses: actions/upload-pages-artifact@v5
        with:
          path: docs
YAML
passes "$benchbook" init --here
shows "path: docs/benchmarks"
[[ ! -e .github/workflows/pages.yml ]] || fail "a second deployment would replace the owner's"
passes actionlint
sed -i 's/^  - "bench"$/  - "."/' benchbook.yaml
cp -R bench docs/copied # As a site's generator does with files that it does not know.
PATH=$scratch/bin:$PATH passes "$scratch/steps" .github/actions/benchbook/action.yml runs inputs.path=docs/benchmarks
grep -q 88.8 docs/benchmarks/data/runs.csv || fail "the action built no site of the results"
