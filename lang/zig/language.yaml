name: zig
title: Zig
extensions: {.zig: zig}
root_markers: [build.zig]
servers:
  - name: zig
    title: ZLS
    command: [zls]
    find: {install: "install ZLS"}
    runs_project: build.zig
