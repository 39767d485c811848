name: elixir
title: Elixir
extensions: {.ex: elixir, .exs: elixir}
root_markers: [mix.exs]
servers:
  - name: elixir
    title: ElixirLS
    command: [elixir-ls]
    find: {install: "install ElixirLS"}
    runs_project: mix.exs and macros
