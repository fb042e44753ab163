version: "2"
run:
  build-tags: [integration, compat, bench]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, lll, misspell, nolintlint, revive, rowserrcheck, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprintf, fmt.Fprintln, fmt.Fprint]
    errorlint:
      comparison: false # a Source is complete only at a bare io.EOF
    govet:
      disable: [composites] # test tables leave out the keys
    lll:
      line-length: 120
      tab-width: 4
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: unused-parameter
        - name: var-naming
  exclusions:
    rules:
      # A deferred Close follows a read, or a call that has already settled the outcome.
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)$'
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
