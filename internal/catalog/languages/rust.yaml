name: rust
title: Rust
extensions: {.rs: rust}
root_markers: [Cargo.toml]
adapters:
  - type: rust
    like: cpp
    # This wrapper teaches gdb to print the standard library's types.
    wrappers: {gdb: rust-gdb}
    failure_functions: [rust_panic, "__rustc::rust_panic"]
