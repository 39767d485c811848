version: "2"
run:
  allow-parallel-runners: true
  build-tags: [soak]
linters:
  enable: [depguard, errorlint, misspell, nilerr, unconvert, bodyclose, copyloopvar]
  settings:
    misspell:
      ignore-rules: [cancelled]
    # Imports run one way: front ends, core, engines, internal.
    depguard:
      rules:
        internal:
          files: ["${config-path}/internal/**", "!${config-path}/internal/testbed/**"]
          deny:
            - {pkg: codeintel/core, desc: internal knows nothing above it}
            - {pkg: codeintel/lsp, desc: internal knows nothing above it}
            - {pkg: codeintel/dap, desc: internal knows nothing above it}
            - {pkg: codeintel/edits, desc: internal knows nothing above it}
            - {pkg: codeintel/index, desc: internal knows nothing above it}
            - {pkg: codeintel/toolchain, desc: internal knows nothing above it}
        below-front-ends:
          files: ["${config-path}/internal/**", "${config-path}/core/**", "${config-path}/lsp/**", "${config-path}/dap/**", "${config-path}/edits/**", "${config-path}/index/**", "${config-path}/toolchain/**", "!$test", "!${config-path}/internal/testbed/**"]
          deny:
            - {pkg: codeintel/httpapi, desc: only cmd imports a front end}
            - {pkg: codeintel/mcp, desc: only cmd imports a front end}
        engines:
          files: ["${config-path}/lsp/**", "${config-path}/dap/**", "${config-path}/edits/**", "${config-path}/index/**", "${config-path}/toolchain/**", "!$test"]
          deny:
            - {pkg: codeintel/core, desc: an engine does not know the core}
        not-lsp:
          files: ["${config-path}/dap/**", "${config-path}/edits/**", "${config-path}/index/**", "${config-path}/toolchain/**", "!$test"]
          deny:
            - {pkg: codeintel/lsp, desc: engines do not import each other}
        not-dap:
          files: ["${config-path}/lsp/**", "${config-path}/edits/**", "${config-path}/index/**", "${config-path}/toolchain/**", "!$test"]
          deny:
            - {pkg: codeintel/dap, desc: engines do not import each other}
        not-edits:
          files: ["${config-path}/lsp/**", "${config-path}/dap/**", "${config-path}/index/**", "${config-path}/toolchain/**", "!$test"]
          deny:
            - {pkg: codeintel/edits, desc: engines do not import each other}
        not-index:
          files: ["${config-path}/lsp/**", "${config-path}/dap/**", "${config-path}/edits/**", "${config-path}/toolchain/**", "!$test"]
          deny:
            - {pkg: codeintel/index, desc: engines do not import each other}
        not-toolchain:
          files: ["${config-path}/lsp/**", "${config-path}/dap/**", "${config-path}/edits/**", "${config-path}/index/**", "!$test"]
          deny:
            - {pkg: codeintel/toolchain, desc: engines do not import each other}
        features:
          files: ["${config-path}/core/*/**", "!$test"]
          deny:
            - {pkg: codeintel/core$, desc: the registry joins the features}
            - {pkg: codeintel/core/feedback, desc: the registry joins the features}
            - {pkg: codeintel/core/refactor$, desc: the registry joins the features}
            - {pkg: codeintel/core/debug, desc: the registry joins the features}
            - {pkg: codeintel/core/testrun, desc: the registry joins the features}
            - {pkg: codeintel/core/trace, desc: the registry joins the features}
            - {pkg: codeintel/core/intel, desc: the registry joins the features}
        navigation:
          # code_intel is only a second surface, over the graph and over navigation.
          files: ["${config-path}/core/*/**", "!${config-path}/core/intel/**", "!$test"]
          deny:
            - {pkg: codeintel/core/navigate, desc: the registry joins the features}
        no-language-in-core:
          files: ["${config-path}/core/**", "${config-path}/httpapi/**", "${config-path}/mcp/**", "!$test"]
          deny:
            - {pkg: codeintel/lang/, desc: "ask the seam, package lang; only cmd wires the languages in"}
        languages:
          files: ["${config-path}/lang/**", "!$test"]
          deny:
            - {pkg: codeintel/core, desc: a language does not know the core}
            - {pkg: codeintel/httpapi, desc: only cmd imports a front end}
            - {pkg: codeintel/mcp, desc: only cmd imports a front end}
        below-languages:
          files: ["${config-path}/internal/**", "${config-path}/lsp/**", "${config-path}/dap/**", "${config-path}/edits/**", "${config-path}/index/**", "${config-path}/toolchain/**", "!$test", "!${config-path}/internal/testbed/**"]
          deny:
            - {pkg: codeintel/lang, desc: an engine gets what is particular to a language as data or as a value}
        below-session:
          files: ["${config-path}/core/config/**", "${config-path}/core/access/**", "${config-path}/core/servers/**", "${config-path}/core/analysis/**", "!$test"]
          deny:
            - {pkg: codeintel/core/session, desc: "session owns the servers and the analysis, which do not know it"}
        lsp-wire:
          files: ["$all", "!${config-path}/lsp/**"]
          deny:
            - {pkg: go.lsp.dev, desc: LSP wire types stay inside lsp}
        dap-wire:
          files: ["$all", "!${config-path}/dap/**", "!${config-path}/bench/**"]
          deny:
            - {pkg: github.com/google/go-dap, desc: DAP wire types stay inside dap}
        parsers:
          files: ["$all", "!${config-path}/internal/syntax/**"]
          deny:
            - {pkg: github.com/smacker/go-tree-sitter, desc: only internal/syntax parses}
formatters:
  enable: [gofmt]
