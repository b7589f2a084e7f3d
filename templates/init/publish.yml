# Builds the report and publishes out/ to GitHub Pages (Settings > Pages > Source: GitHub Actions).
# The Pages site is public, even if this repository is private.
name: Publish the report

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: sudo apt-get update && sudo apt-get install -y libpango-1.0-0 libpangoft2-1.0-0
      - name: Install logitlab
        env:
          # logitlab is not on PyPI. This is its git URL, or a wheel kept in this repository.
          LOGITLAB_SOURCE: ${{ vars.LOGITLAB_SOURCE || '@SOURCE@' }}
        run: pip install "${LOGITLAB_SOURCE:?Set the repository variable LOGITLAB_SOURCE}"
      - run: logitlab build && cp out/report.html out/index.html
      - uses: actions/upload-pages-artifact@v5
        with:
          path: out

  publish:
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
        uses: actions/deploy-pages@v5
