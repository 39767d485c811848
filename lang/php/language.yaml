name: php
title: PHP
extensions: {.php: php}
grammars:
  - {name: php, queries: [php/php.scm]}
root_markers: [composer.json]
build_output:
  - {files: [composer.json], folders: [vendor]}
servers:
  - name: php
    title: Intelephense
    command: [intelephense, --stdio]
    find: {install: "run `npm install -g intelephense`"}
