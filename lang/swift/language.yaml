name: swift
title: Swift
extensions: {.swift: swift}
comments: {line: ["//"], block: ["/*", "*/"]}
grammars:
  - {name: swift, queries: [swift/swift.scm]}
root_markers: [Package.swift]
build_output:
  - {files: [Package.swift], folders: [.build, .swiftpm]}
servers:
  - name: swift
    title: SourceKit-LSP
    command: [sourcekit-lsp]
    find: {install: "install the Swift toolchain"}
    runs_project: Package.swift and its plugins
