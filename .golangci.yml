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
    - gocyclo
    - intrange
    - lll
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
      # A struct tag cannot be split, and splitting a long string literal would hide it from grep.
      - linters: [lll]
        source: '`\w+:".*"`'
      - linters: [lll]
        source: '^([^"`]|"(\\.|[^"\\])*"|`[^`]*`)*("(\\.|[^"\\]){80,}"|`[^`]{80,}`)'
      # cuse only serves routers of the released version, so it is left as released.
      - linters: [gocyclo]
        path: ^internal/lang/cxx/cuse/local\.go$
  settings:
    gocyclo:
      min-complexity: 20
    lll:
      line-length: 120
      tab-width: 1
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
          files: ["${base-path}/posting/**", "!$test"]
          allow: [github.com/tine-search/tine/posting, github.com/tine-search/tine/internal/varint]
          deny: &all-of-ours
            - pkg: github.com/tine-search/tine
              desc: a leaf imports no other package of Tine
        leaves:
          list-mode: lax
          files:
            - ${base-path}/internal/api/*.go
            - ${base-path}/internal/indexer/source/*.go
            - ${base-path}/internal/lang/symbol/**
            - ${base-path}/internal/linediff/**
            - ${base-path}/internal/lru/**
            - ${base-path}/internal/query/**
            - ${base-path}/internal/varint/**
            - "!$test"
          deny: *all-of-ours
        storage-is-below-the-indexer:
          list-mode: lax
          files: ["${base-path}/internal/storage/**", "!$test"]
          # A table row records source.Skip, and source is a leaf.
          allow: [github.com/tine-search/tine/internal/indexer/source$]
          deny:
            - pkg: github.com/tine-search/tine/internal/indexer
              desc: the indexer uses storage, not the other way round
            - pkg: github.com/tine-search/tine/internal/cluster
              desc: storage knows nothing of the cluster
        lang-reads-only-text:
          list-mode: lax
          files: ["${base-path}/internal/lang/**", "!$test"]
          # cuse reads a file's outline to find the definition around a use.
          allow: [github.com/tine-search/tine/internal/storage/outline$]
          deny:
            - &scanner
              pkg: github.com/tine-search/tine/internal/storage
              desc: a scanner turns text into symbols, and its caller stores or sends them
            - {<<: *scanner, pkg: github.com/tine-search/tine/internal/cluster}
            - {<<: *scanner, pkg: github.com/tine-search/tine/internal/indexer}
        front-ends-use-the-service:
          list-mode: lax
          files: ["${base-path}/router/internal/front/**", "!$test"]
          allow:
            - github.com/tine-search/tine/router/internal/access
            - github.com/tine-search/tine/router/internal/front
            - github.com/tine-search/tine/router/internal/panics
          deny:
            - &front-end
              pkg: github.com/tine-search/tine/router
              desc: a front end reaches the engine only through api.Service
            - {<<: *front-end, pkg: github.com/tine-search/tine/internal/cluster/wire}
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
