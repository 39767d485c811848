name: json
title: JSON
extensions: {.json: json, .jsonc: jsonc}
files:
  {"[jt]sconfig*.json": jsonc, ".vscode/*.json": jsonc, "*devcontainer.json": jsonc, .eslintrc.json: jsonc,
   pyrightconfig.json: jsonc, deno.json: jsonc, turbo.json: jsonc, typedoc.json: jsonc, api-extractor.json: jsonc}
named_only: true
servers:
  - name: json
    title: vscode-json-languageserver
    proven: [diagnostics, symbols]
    command: ["{node}", "{tool:vscode-json-languageserver}/bin/vscode-json-languageserver", --stdio]
    initialization: {handledSchemaProtocols: [file], provideFormatter: true}
    asides:
      - {pattern: '^Unable to load schema|^not implemented', note: "its schema was not fetched, so only the syntax is checked"}
    quirks: {verdict: copy}
