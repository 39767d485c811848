name: cpp
title: C++
extensions: {.cc: cpp, .cpp: cpp, .cxx: cpp, .hh: cpp, .hpp: cpp, .hxx: cpp}
root_markers: [compile_commands.json, compile_flags.txt, CMakeLists.txt]
adapters:
  - type: cpp
    title: gdb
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
      bare_aggregates: true
      steps_stutter: true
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
      name_noise: '::h[0-9a-f]{16}$'
      noise: '(?m)^Process \d+ (exited with status|launched).*\n?'
      entry_function: main
      evaluate_context: watch
