name: go
title: Go
extensions: {.go: go}
comments: {line: ["//"]}
grammars:
  - {name: go, queries: [golang/go.scm]}
  - {name: go.mod, manifests: [go.mod]}
  - {name: go.work, manifests: [go.work]}
root_markers: [go.work, go.mod]
folder_modules: ["*"]
reads_data: {suffixes: [""], directive: "go:embed"}
includes:
  # Go's build cache knows only the C files in a package's own folder.
  - directive: '#[ \t]*include[ \t]*["<]([^">\n]+)'
    within: '(?m)(^|\bimport[ \t]*\(?|;|\*/)[ \t]*"C"'
    words: C include
    except: '\.go$'
    seen_beside: '\.(h|hh|hpp|c|cc|cpp)$'
server_variables: [GOOS, GOARCH, GOFLAGS, GOWORK, CGO_ENABLED]
workspace_markers: {go.work: use}
project_files: [go.sum, modules.txt]
used_from:
  - {title: templates, files: '\.(tmpl|gotmpl|gohtml|tpl|html)$', member: '\{\{[^}]*\.NAME\b'}
servers:
  - name: go
    title: gopls
    proven: [diagnostics, references, hover, symbols, rename]
    command: ["{tool:gopls}/gopls"]
    needs: [{name: go, probe: [version], install: "install Go from its makers or your package manager"}]
    # go.mod can name another toolchain to run, and hosts to fetch from.
    untrusted: {GOTOOLCHAIN: local, GOPROXY: "off", GONOPROXY: none}
    initialization: {pullDiagnostics: true, diagnosticsTrigger: Save}
    quirks:
      verdict: pull
      ready: at_once
      asks_for_settings: true
      unchecked_when: 'no package metadata for file'
      only_lf: true
      counts_bom: true
      also_reads: go
      skips: '/(node_modules|site-packages)$'
adapters:
  - &delve
    type: go
    title: Delve
    command: [dlv, dap, "--listen=unix:{socket}", --check-go-version=false]
    install: run `go install github.com/go-delve/delve/cmd/dlv@latest`
    launch: {mode: debug, output: "{scratch}/program", outputMode: remote, hideSystemGoroutines: true}
    exceptions: {uncaught: [unrecovered-panic, runtime-fatal-throw], raised: [unrecovered-panic, runtime-fatal-throw]}
    quirks:
      builds: true
      enters_libraries: true
      wordy_values: '^[\[\]\d*]*struct \{'
      machinery: '^\*testing\.[TBF] \{'
      runtime_argument: buildFlags
      # A trimmed build has no paths to set breakpoints by.
      runtime_defaults: [-trimpath=false]
      entry_function: main.main
      hit_condition: ">= %d"
      evaluate_context: watch
      exit_log: 'Process \d+ has exited with status (-?\d+)'
      noise: '(?m)^(DAP server listening at: |Type ''dlv help'' for|Detaching|Building |Build Error: go ).*\n?'
  - <<: *delve
    command: &pinned ["{tool:delve}/dlv", dap, "--listen=unix:{socket}", --check-go-version=false]
  - &test
    <<: *delve
    type: go-test
    launch: {mode: test, output: "{scratch}/program", outputMode: remote, hideSystemGoroutines: true}
    failure_functions: ["testing.(*common).Fail"]
    failure_message: string(c.output)
    failure_subject: c.name
  - <<: *test
    command: *pinned
  - &binary
    <<: *delve
    type: go-binary
    launch: {mode: exec, outputMode: remote, hideSystemGoroutines: true}
  - <<: *binary
    command: *pinned
