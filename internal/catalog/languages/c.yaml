name: c
title: C
extensions: {.c: c, .h: c}
root_markers: [compile_commands.json, compile_flags.txt, CMakeLists.txt]
project_files: [.clangd]
environment: clang
prototypes: true
servers:
  - {name: cpp, like: cpp}
adapters:
  - type: c
    like: cpp
