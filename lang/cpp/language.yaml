name: cpp
title: C++
extensions: {.cc: cpp, .cpp: cpp, .cxx: cpp, .hh: cpp, .hpp: cpp, .hxx: cpp}
comments: {line: ["//"]}
grammars:
  - {name: cpp, queries: [cpp/cpp.scm, c/c.scm]}
root_markers: [compile_commands.json, compile_flags.txt, CMakeLists.txt]
build_output:
  - {files: [CMakeCache.txt], folders: ["."], unless: CMakeLists.txt} # else it was built among its sources
imports: [c]
reads_data: {suffixes: [.inc, .def, .inl, .ipp, .tpp, .tcc, .txx, .tbl, .tab, .lst, .x], nests: true}
includes:
  - directive: '(?m)^\x{feff}?[ \t]*#[ \t]*(?:include|embed)[ \t]*"([^"\n]+)'
    except: '\.([ch]|cc|hh|[ch]pp|[ch]xx|cuh?|inc|def|inl|ipp|tpp|tcc|txx|tbl|tab|lst|x)$'
used_from:
  - {title: files that clangd is not shown, files: '\.(inl|ipp|tpp|tcc|txx|cu|cuh|mm|ino)$', top_level: '\bNAME\b', member: '\bNAME\b'}
project_files: [.clangd]
prototypes: true
servers:
  - name: cpp
    title: clangd
    proven: [diagnostics, references, hover, symbols, rename]
    # The background index would write into the project, and hears of no change.
    command:
      [clangd, --background-index=false, --clang-tidy=false, --use-dirty-headers, --log=error,
       --limit-references=0, --limit-results=0, --rename-file-limit=0]
    find:
      aliases: ["clangd-*"]
      probe: [--version]
      min_major: 16
      install: install clangd 16 or later (`apt install clangd-19`, `brew install llvm`, or conda-forge's clang-tools)
    asides:
      - {pattern: '^Included header .* is not used directly'}
      # A note is also part of the message that it belongs to.
      - {pattern: '^[^\n]*\n\n[^\n]+:\d+:\d+: (error|warning): '}
    quirks:
      verdict: push
      ready: pushes
      searches_open_files: true
      many_projects: true
      reads_late: true
      caches_includes: true
      only_lf: true
      counts_bom: true
      also_reads: includes
      # Headers without a suffix are those like <vector> and <Eigen/Core>.
      reads: '(\.(h|hh|hpp|hxx|cuh|inc|def|inl|ipp|tcc|tpp)|/include/(.*/)?\w+|/[A-Z]\w+)$'
      restarts_for: .
adapters:
  - type: cpp
    title: gdb
    runs_native: true
    command: [gdb, -q, -i=dap, -iex, set debuginfod enabled off, -iex, set print thread-events off]
    min_major: 16
    install: install gdb 16 or later, or lldb-dap (in LLVM's lldb package)
    unbound: &unbound no loaded code has debug information for this line; build with -g
    exceptions: {raised: [throw]}
    quirks:
      env: whole
      entry_argument: stopAtBeginningOfMainSubprogram
      evaluate_context: watch
      exit_signal: $_exitsignal
      list_breakpoints: info breakpoints
      bad_condition: '(?m)^(\d+)\.\d+ +N\*'
      bare_aggregates: true
      steps_stutter: true
      enters_libraries: true
      noise: '(?m)^(\[Thread debugging using|Using host libthread_db|\[Inferior \d+ |warning: Error disabling address|(❌️ )?No (source file named|symbol table is loaded)|(Temporary b|B)reakpoint \d+ (at 0x|\(-)).*\n?'
  - type: cpp
    title: lldb-dap
    command: [lldb-dap]
    aliases: ["lldb-dap-*"]
    launch: {enableAutoVariableSummaries: true, disableASLR: false}
    unbound: *unbound
    exceptions: {raised: [cpp_throw]}
    quirks:
      env: list
      clear_first: true
      enters_libraries: true
      name_noise: '::h[0-9a-f]{16}$'
      noise: '(?m)^Process \d+ (exited with status|launched).*\n?'
      entry_function: main
      evaluate_context: watch
