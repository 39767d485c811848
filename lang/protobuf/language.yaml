name: protobuf
title: Protocol Buffers
extensions: {.proto: proto}
root_markers: [buf.yaml]
servers:
  - name: protobuf
    title: Buf
    command: [buf, lsp, serve]
    find: {install: "install Buf"}
    runs_project: plugins that buf.yaml names
