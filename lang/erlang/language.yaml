name: erlang
title: Erlang
extensions: {.erl: erlang, .hrl: erlang}
comments: {line: ["%"]}
root_markers: [rebar.config]
build_output:
  - {files: [rebar.config], folders: [_build]}
servers:
  - name: erlang
    title: ELP
    command: [elp, server]
    find: {install: "install the Erlang Language Platform"}
    runs_project: rebar3 and its plugins
