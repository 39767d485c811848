name: rust
title: Rust
extensions: {.rs: rust}
comments: {line: ["//"]}
grammars:
  - {name: rust, queries: [rust/rust.scm]}
  - {name: Cargo.toml, manifests: [Cargo.toml]}
root_markers: [Cargo.toml]
build_output:
  - {files: [Cargo.toml], folders: [target]}
folder_modules: [mod]
includes:
  - {directive: '\binclude_(?:str|bytes)!\s*\((?:\s*concat!\s*\(\s*env!\s*\([^)]*\)\s*,)?\s*(?:r#*)?"([^"\n]+)', opaque: true}
  - {directive: '\binclude!\s*\((?:\s*concat!\s*\(\s*env!\s*\([^)]*\)\s*,)?\s*(?:r#*)?"([^"\n]+)', except: '\.rs$'}
server_variables: [RUSTFLAGS]
workspace_markers: {Cargo.toml: "[workspace"}
project_files: [Cargo.lock, rust-analyzer.toml, "rust-toolchain*", config.toml, config]
servers:
  - name: rust
    title: rust-analyzer
    proven: [diagnostics, references, hover, symbols, rename]
    command: [rust-analyzer]
    find:
      probe: [--version]
      install: run `rustup component add rust-analyzer rust-src`, or install your distribution's rust-analyzer and rust-src
    needs: [{name: cargo, probe: [--version], install: "install Rust with rustup or your package manager"}]
    env: {CARGO_TARGET_DIR: "{cache}/target", RUSTUP_AUTO_INSTALL: "0"}
    untrusted: {CARGO_NET_OFFLINE: "true", RUSTC_WRAPPER: "", RUSTC_WORKSPACE_WRAPPER: ""}
    runs_project_if:
      rust-analyzer.toml: .
      .cargo/config.toml: &programs 'rustc|credential|\benv\b|-Z|include|unstable|\\[uUx]|@'
      .cargo/config: *programs
    quirks:
      verdict: pull
      ready: at_once
      ready_when: '^experimental/serverStatus .*"quiescent":true'
      busy_when: '^experimental/serverStatus .*"quiescent":false'
      trouble_when: '"health":"(?:warning|error)".*"message":("(?:[^"\\]|\\.)*")'
      trouble_means:
        with dependencies for sysroot: >-
          the standard library's types are unknown, since the crates that it needs are not downloaded;
          run `codeintel tools install rust`
      unchecked_when: 'file is not included'
      asks_for_settings: true
      reads_late: true
      renames_files: true
      only_lf: true
      counts_bom: true
      also_reads: crates
      restarts_for: '\.crate$'
      skips: '/(node_modules|site-packages)$'
adapters:
  - type: rust
    like: cpp
    # This wrapper teaches gdb to print the standard library's types.
    wrappers: {gdb: rust-gdb}
    failure_functions: [rust_panic, "__rustc::rust_panic"]
    failure_output: '(?s)^.*thread ''[^\n]* panicked at [^\n]*\n(.*?)\r?\n(?:note: run with `RUST_BACKTRACE.*|stack backtrace:.*)?$'
    # The harness would hold a panic's message back until the test is over.
    env: {RUST_TEST_NOCAPTURE: "1"}
