version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, gocognit, misspell, nilerr, nolintlint, revive, unconvert, usestdlibvars]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    forbidigo:
      forbid:
        - pattern: ^lo\.(Ternary|TernaryF|If|Switch|T[2-9])$
          msg: write a plain if, or a named struct
        - pattern: ^lo\.UniqMap$
          msg: its order is random, and output must be the same each time
        - pattern: ^compare\.(NewIndex|Results|Gain|Judge|Pool|TypicalChange)$
          msg: pages render an Answer; they neither pool nor compare figures
    gocognit:
      min-complexity: 35
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: indent-error-flow
        - name: unreachable-code
    depguard:
      rules:
        schema-stands-alone:
          files: ["**/schema/*.go", "!$test"]
          deny:
            - pkg: github.com/benchbook/benchbook
              desc: schema imports no other package of this module
        site-knows-no-format:
          files: ["**/site/**", "**/internal/compare/**", "!$test"]
          deny:
            - pkg: github.com/benchbook/benchbook/ingest
              desc: pages and comparisons are made from runs, not from files
        compare-is-pure:
          files: ["**/internal/compare/**", "**/internal/gate/**", "!$test"]
          list-mode: strict
          allow:
            - bytes$
            - cmp$
            - crypto/sha256$
            - encoding/hex$
            - errors$
            - fmt$
            - hash/maphash$
            - iter$
            - maps$
            - math$
            - math/bits$
            - regexp$
            - slices$
            - sync$ # only to remember a pure result
            - sync/atomic$
            - sort$
            - strconv$
            - strings$
            - time$
            - github.com/aclements/go-moremath
            - github.com/samber/lo$
            - golang.org/x/perf/benchmath$
            - github.com/benchbook/benchbook/schema$
            - github.com/benchbook/benchbook/internal/compare$
            - github.com/benchbook/benchbook/internal/names$
            - github.com/benchbook/benchbook/internal/parallel$
            - github.com/benchbook/benchbook/internal/plain$
        nothing-leaves-the-machine:
          files: ["**/ingest/**", "**/site/**", "**/internal/compare/**", "!$test"]
          deny:
            - pkg: net/http
              desc: only the runner uses the network
            - pkg: os/exec
              desc: nothing in a result file is executed
  exclusions:
    rules:
      - linters: [forbidigo]
        text: pages render an Answer
        path-except: ^site/internal/(pages|ui|chart)/
      # Closing what was only read cannot lose anything.
      - linters: [errcheck]
        source: "defer .*Close\\(\\)"

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
