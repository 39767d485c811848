name: elixir
title: Elixir
extensions: {.ex: elixir, .exs: elixir}
root_markers: [mix.exs]
build_output:
  - {files: [mix.exs], folders: [_build, deps]}
servers:
  - name: elixir
    title: ElixirLS
    command: [elixir-ls]
    find: {install: "install ElixirLS"}
    runs_project: mix.exs and macros
