name: elixir
title: Elixir
extensions: {.ex: elixir, .exs: elixir}
comments: {line: ["# "]}
root_markers: [mix.exs]
build_output:
  - {files: [mix.exs], folders: [_build, deps]}
servers:
  - name: elixir
    title: ElixirLS
    command: [elixir-ls]
    find: {aliases: [language_server.sh], install: "install ElixirLS, and put its folder on PATH"}
    runs_project: mix.exs and macros, and writes a .elixir_ls folder
