name: haskell
title: Haskell
extensions: {.hs: haskell}
root_markers: [hie.yaml, cabal.project, stack.yaml]
servers:
  - name: haskell
    title: Haskell Language Server
    command: [haskell-language-server-wrapper, --lsp]
    find: {install: "run `ghcup install hls`"}
    runs_project: the build and Template Haskell
