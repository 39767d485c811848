name: c
title: C
extensions: {.c: c, .h: c}
root_markers: [compile_commands.json, compile_flags.txt, CMakeLists.txt]
adapters:
  - type: c
    like: cpp
