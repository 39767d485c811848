name: yaml
title: YAML
extensions: {.yaml: yaml, .yml: yaml}
named_only: true
servers:
  - name: yaml
    title: yaml-language-server
    proven: [diagnostics, symbols]
    command: ["{node}", "{tool:yaml-language-server}/bin/yaml-language-server", --stdio]
    settings:
      yaml: {schemaStore: {enable: false}, kubernetesCRDStore: {enable: false}}
    asides:
      - {pattern: '^Unable to load schema', note: "its schema was not fetched, so only the syntax is checked"}
      - {pattern: '^Unresolved tag', note: "values with custom tags are not checked"}
    quirks:
      verdict: copy
      # It then asks us for a remote schema, and we fetch none.
      announce: yaml/registerContentRequest
