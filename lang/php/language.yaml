name: php
title: PHP
extensions: {.php: php}
comments: {line: ["//", "# "], block: ["/*", "*/"]}
grammars:
  - {name: php, queries: [php/php.scm]}
root_markers: [composer.json]
project_files: [composer.lock]
build_output:
  - {files: [composer.json], folders: [vendor]}
used_from:
  - {title: templates, files: '\.twig$', member: '\{[{%][^}]*\.NAME\b'}
servers:
  - name: php
    title: Intelephense
    proven: [diagnostics, references, hover, symbols]
    command: ["{node}", "{tool:intelephense}/lib/intelephense.js", --stdio]
    # Its index stays in its temporary folder, so that no trial text outlasts the process.
    initialization: {globalStoragePath: "{cache}"}
    settings:
      intelephense:
        telemetry: {enabled: false}
        files: {maxSize: 4000000}
    quirks:
      verdict: save
      read_after: textDocument/documentSymbol
      canary: "<?php )"
      ready: at_once
      # Until then it reports syntax errors alone.
      ready_when: '^window/logMessage .*Indexing finished'
      searches_open_files: true
      reads_late: true
      asks_for_settings: true
      reads: '\.php$'
      skips: '/(node_modules|site-packages)$'
      restarts_for: /vendor/
