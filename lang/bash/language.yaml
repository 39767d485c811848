name: bash
title: Bash
extensions: {.sh: shellscript, .bash: shellscript}
grammars:
  - {name: bash, queries: [bash/bash.scm]}
named_only: true
project_files: [.shellcheckrc]
servers:
  - name: bash
    title: bash-language-server
    proven: [diagnostics, references, hover, symbols, rename]
    command: ["{node}", "{tool:bash-language-server}/out/cli.js", start]
    needs:
      - {name: shellcheck, probe: [--version], for_verdicts: true, install: "install it (`apt install shellcheck`, `brew install shellcheck`)"}
    # Its own scan is never repeated, so it gets only the files that we keep up to date.
    settings: {bashIde: {backgroundAnalysisMaxFiles: 1, globPattern: .codeintel-no-such-file, logLevel: info}}
    quirks:
      verdict: push
      ready: at_once
      # Until that scan begins, it ignores every file but the last one opened.
      ready_when: '^window/logMessage .*BackgroundAnalysis'
      searches_open_files: true
      reads_late: true
      asks_for_settings: true
      only_lf: true
