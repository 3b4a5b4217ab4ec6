name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

# The jobs for macOS and Windows have not been run.
jobs:
  check:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Linux
            os: ubuntu-latest # It comes with Chromium.
            run: make test
          - name: Lowest versions
            os: ubuntu-latest
            run: make lowest
          - name: macOS
            os: macos-latest
            run: make test
          - name: Windows
            os: windows-latest
            # Without make, and without the tests that send POSIX signals.
            run: |
              python -m pip install --constraint constraints.txt --editable '.[dev]'
              bearingdx run
              python -X utf8 -m pytest --ignore tests/flows --ignore tests/tasks/cache/test_scratch.py
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: |
            pyproject.toml
            constraints.txt
      - run: ${{ matrix.run }}
        shell: bash
