# Runs "make test" on each system. Only actionlint checks this workflow: no test runs it.
name: test
on:
  push:
    branches: ["**"]
  pull_request:
permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash # on Windows this is Git's, which gives make the sh that the Makefile needs
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache-dependency-path: "**/go.sum"
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make test
