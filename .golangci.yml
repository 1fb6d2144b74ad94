version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - nilerr
    - nolintlint
    - predeclared
    - revive
    - thelper
    - unconvert
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Text for a terminal or a log has nowhere to report its own failure.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # revive covers comments and names. Naming an embedded field (QF1008) often says where a value lives.
      checks: [all, -ST1000, -ST1003, -ST1020, -ST1021, -ST1022, -QF1008]
    thelper:
      test:
        begin: false
      tb:
        begin: false
  exclusions:
    rules:
      # A deferred Close releases what was only read. Code that writes checks Close itself.
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/branchwork/branchwork

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
