name: haskell
title: Haskell
extensions: {.hs: haskell}
comments: {line: ["-- "], block: ["{- ", "-}"]}
root_markers: [hie.yaml, cabal.project, stack.yaml]
build_output:
  - {files: ["*.cabal", cabal.project, stack.yaml], folders: [dist-newstyle, .stack-work]}
servers:
  - name: haskell
    title: Haskell Language Server
    command: [haskell-language-server-wrapper, --lsp]
    find: {install: "run `ghcup install hls`"}
    runs_project: the build and Template Haskell
