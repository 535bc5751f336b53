version: "2"

run:
  build-tags: [integration]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/tine-search/tine]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path: ^(cmd|bench|deploy)/|_test\.go$
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(log\.(Fatal|Panic|Print).*|os\.Exit|fmt\.Print.*)$
          msg: a library returns errors and logs through slog
        - pattern: ^prometheus\.(MustRegister|Register|DefaultRegisterer|DefaultGatherer)$
          msg: take a prometheus.Registerer
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming
    depguard:
      rules:
        posting-is-a-leaf:
          list-mode: lax
          files: ["${base-path}/posting/**"]
          allow: [github.com/tine-search/tine/posting, github.com/tine-search/tine/internal/varint]
          deny: &all-of-ours
            - pkg: github.com/tine-search/tine
              desc: a leaf imports nothing else of ours
        query-is-a-leaf:
          list-mode: lax
          files: ["${base-path}/internal/query/**"]
          allow: [github.com/tine-search/tine/internal/query]
          deny: *all-of-ours
        symbol-is-a-leaf:
          list-mode: lax
          files: ["${base-path}/internal/lang/symbol/**"]
          allow: [github.com/tine-search/tine/internal/lang/symbol]
          deny: *all-of-ours
        # Tests may connect a router to a shard, as cmd does.
        no-shard:
          files: ["${base-path}/router/**", "${base-path}/internal/**", "!$test"]
          deny:
            - pkg: github.com/tine-search/tine/shard
              desc: a shard is reached through wire, and cmd connects it
        no-router:
          files: ["${base-path}/shard/**", "${base-path}/internal/**", "!$test"]
          deny:
            - pkg: github.com/tine-search/tine/router
              desc: a router is reached over HTTP, and cmd connects it
