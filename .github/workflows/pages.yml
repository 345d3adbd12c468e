# Needs one setting: Settings > Pages > Source: GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

# One at a time, so that an older site never replaces a newer one.
concurrency:
  group: pages
  cancel-in-progress: false

env:
  ARCHIVE: archive

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: stable
      - name: Install benchbook
        run: go install ./cmd/benchbook
      - name: Validate
        run: benchbook validate --archive "$ARCHIVE" --format github
      - uses: actions/configure-pages@v6
        id: pages
      - name: Build the site
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          benchbook site --archive "$ARCHIVE" --out public --base-url "$BASE_URL" \
            --repo-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --repo-branch "$GITHUB_REF_NAME"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deployment
