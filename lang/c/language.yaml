name: c
title: C
extensions: {.c: c, .h: c}
comments: {line: ["//"]}
grammars:
  - {name: c, family: cpp, extensions: [.c], queries: [c/c.scm]}
  # A header may be C++, whose grammar reads C's declarations too.
  - {name: cpp, family: cpp, extensions: [.h], queries: [cpp/cpp.scm, c/c.scm]}
root_markers: [compile_commands.json, compile_flags.txt, CMakeLists.txt]
imports: [cpp]
reads_data: {suffixes: [.inc, .def, .inl, .ipp, .tpp, .tcc, .txx, .tbl, .tab, .lst, .x], nests: true}
includes:
  - directive: '(?m)^\x{feff}?[ \t]*#[ \t]*(?:include|embed)[ \t]*"([^"\n]+)'
    except: '\.([ch]|cc|hh|[ch]pp|[ch]xx|cuh?|inc|def|inl|ipp|tpp|tcc|txx|tbl|tab|lst|x)$'
used_from:
  - {title: files that clangd is not shown, files: '\.(inl|ipp|tpp|tcc|txx|cu|cuh|mm|ino)$', top_level: '\bNAME\b', member: '\bNAME\b'}
project_files: [.clangd]
prototypes: true
servers:
  - {name: cpp, like: cpp}
adapters:
  - type: c
    like: cpp
