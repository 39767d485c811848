name: zig
title: Zig
extensions: {.zig: zig}
comments: {line: ["//"]}
root_markers: [build.zig]
build_output:
  - {files: [build.zig], folders: [zig-out, zig-cache, .zig-cache]}
servers:
  - name: zig
    title: ZLS
    command: [zls]
    find: {install: "install ZLS"}
    runs_project: build.zig
