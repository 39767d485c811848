name: r
title: R
extensions: {.r: r}
comments: {line: ["#"]}
root_markers: [DESCRIPTION, .lintr]
project_files: [NAMESPACE, .lintr.R, .Rprofile, .Renviron]
servers:
  - name: r
    title: R languageserver
    proven: [diagnostics, hover, symbols]
    command: [R, --no-echo, --no-restore, -e, "options(languageserver.diagnostics_cache_ttl = 0); languageserver::run()"]
    find:
      probe: [--no-echo, --no-restore, -e, 'cat(format(packageVersion("languageserver")))']
      install: "install R, and in it `install.packages(\"languageserver\")`"
    # R and lintr evaluate these.
    runs_project_if: {.Rprofile: ., .Renviron: ., .lintr: ., .lintr.R: .}
    # lintr's defaults are about style, and know neither source() nor names that are columns of data.
    asides:
      - {code: '_linter$', unless: [.lintr, .lintr.R]}
    quirks: {verdict: push, read_after: textDocument/documentSymbol, reads_late: true}
