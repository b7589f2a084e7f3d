name: Test, build and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    # Debian, whose Chromium is an ordinary package.
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Lint and test
        run: bash .ci/run
      - name: Build the report
        run: |
          .venv/bin/python build.py
          .venv/bin/python build.py --lang en --out out/en
          cp out/report.html out/index.html
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: out
      - uses: actions/upload-pages-artifact@v3
        with:
          path: out

  publish:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
