name: gleam
title: Gleam
extensions: {.gleam: gleam}
comments: {line: ["//"]}
root_markers: [gleam.toml]
build_output:
  - {files: [gleam.toml], folders: [build]}
servers:
  - name: gleam
    title: Gleam
    command: [gleam, lsp]
    find: {install: "install Gleam"}
    runs_project: the builds of dependencies
