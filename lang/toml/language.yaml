name: toml
title: TOML
extensions: {.toml: toml}
named_only: true
servers:
  - name: toml
    title: Taplo
    command: [taplo, lsp, stdio]
    find: {install: "install Taplo with its lsp feature"}
