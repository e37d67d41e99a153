version: "2"
run:
  build-tags: [urfave_cli_no_docs, e2e]
  tests: true
linters:
  default: standard
  enable: [errorlint, gocritic, lll, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    lll:
      # A table whose rows read best on one line each may pass this, with //nolint:lll above its declaration.
      line-length: 139
    errcheck:
      # A failed message to a terminal has nowhere to be reported, and closing what was only read loses nothing.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*os.File).Close, golang.org/x/sys/unix.Close]
  exclusions:
    rules:
      # A released name that only forwards is documented by its "Deprecated:" line.
      - { path: 'compat\.go', linters: [revive], text: '^exported:' }
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
