name: go
title: Go
extensions: {.go: go}
root_markers: [go.work, go.mod]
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
      runtime_argument: buildFlags
      # A trimmed build has no paths to set breakpoints by.
      runtime_defaults: [-trimpath=false]
      entry_function: main.main
      hit_condition: ">= %d"
      evaluate_context: watch
      exit_log: 'Process \d+ has exited with status (-?\d+)'
      noise: '(?m)^(DAP server listening at: |Type ''dlv help'' for|Detaching|Building |Build Error: go ).*\n?'
  - <<: *delve
    type: go-test
    launch: {mode: test, output: "{scratch}/program", outputMode: remote, hideSystemGoroutines: true}
    failure_functions: ["testing.(*common).Fail"]
  - <<: *delve
    type: go-binary
    launch: {mode: exec, outputMode: remote, hideSystemGoroutines: true}
