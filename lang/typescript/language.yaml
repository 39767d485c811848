name: typescript
title: TypeScript and JavaScript
extensions:
  {.ts: typescript, .mts: typescript, .cts: typescript, .tsx: typescriptreact,
   .js: javascript, .mjs: javascript, .cjs: javascript, .jsx: javascriptreact}
comments: {line: ["//"]}
grammars:
  - name: typescript
    extensions: [.ts, .mts, .cts]
    queries: [typescript/typescript.scm, typescript/assertion.scm, typescript/ecmascript.scm]
  - name: tsx
    extensions: [.tsx]
    queries: [typescript/typescript.scm, typescript/jsx.scm, typescript/ecmascript.scm]
  - name: javascript
    extensions: [.js, .mjs, .cjs, .jsx]
    queries: [typescript/javascript.scm, typescript/jsx.scm, typescript/ecmascript.scm]
  - {name: package.json, manifests: [package.json]}
  - {name: tsconfig.json, manifests: ["*tsconfig*.json", "jsconfig*.json"]}
root_markers: [tsconfig.json, jsconfig.json, package.json]
build_output:
  - {files: ["tsconfig*.json", "jsconfig*.json"], settings: [compilerOptions.outDir, compilerOptions.declarationDir]}
  - {files: [package.json], folders: [dist, .next, .nuxt, .output, .svelte-kit, .astro, .angular, .parcel-cache]}
  # A hand-written lib/ is an entry point too, so only these names count.
  - {files: [package.json], folders: [build, out], settings: [main, module, types, typings, browser, bin, exports]}
  - {files: [package.json], folders: [build], holds: '"(react-scripts|@sveltejs/kit|@docusaurus/core|@remix-run/dev|@react-router/dev)"|--out-?[dD]ir[ =](\./)?build\b'}
  - {files: [package.json], folders: [out], holds: '"next"\s*:|--out-?[dD]ir[ =](\./)?out\b'}
  - {files: [package.json], folders: [lib], holds: '--out-?[dD]ir[ =](\./)?lib\b'}
  - {files: [lcov.info, coverage-final.json], folders: [lcov-report]}
imports: [vue, svelte, astro]
folder_modules: [index]
reads_data: {suffixes: [.json]}
project_files: ["tsconfig*.json", "jsconfig*.json", pnpm-workspace.yaml, ".oxlintrc.json*", "oxlint.config.*"]
shebang: '\b(node|tsx|ts-node|bun|deno)\b'
used_from:
  - title: MDX
    files: '\.mdx$'
    top_level: '(^|[^\w.-]|\.\.\.)NAME\b'
    # After a dot, or as a key or a method of an object or a class.
    member: '\.NAME\b|[{,] *NAME *[,}]|(^|[{,])\s*(async +|get +|set +)?NAME *[:(]'
    whole_modules: 'import\s*(type\s*)?\*|import\(|require\('
uses:
  - {before: '\s(new|await|return|throw|typeof|instanceof|implements) +([\w$]+\.)*'}
  # A call. One after a dot may be a declaration only as the title of a callback.
  - {after: '\(', before: '[=(!.?&|] *'}
  - {after: '[\w$\s,]*\} from ', before: '\nimport (type )?\{[\w$\s,]*'}
servers:
  - name: typescript
    title: TypeScript 7
    proven: [diagnostics, references, hover, symbols, rename]
    when: {package: typescript, min_major: 7}
    command: ["{tool:typescript-native}/lib/tsc", --lsp, --stdio]
    # What fails tsc, such as an unused name under noUnusedLocals, would otherwise be a warning.
    settings: {typescript: {reportStyleChecksAsWarnings: false}}
    quirks:
      verdict: tsgo
      reads_open_manifests: true
      watches_ancestors: true
      ready: at_once
      searches_open_files: true
      many_projects: true
      reads: &script-reads '\.([cm]?[jt]s|[jt]sx|json|vue|svelte|astro)$'
      skips: &script-skips '/site-packages$|/node_modules/\.(bin|cache|tmp|vite[^/]*)$'
  - &tsserver
    name: typescript
    title: TypeScript 6
    proven: [diagnostics, references, hover, symbols, rename]
    when: {package: typescript, min_major: 6}
    command: ["{node}", "{tool:typescript-language-server}/lib/cli.mjs", --stdio]
    initialization:
      disableAutomaticTypingAcquisition: true
      tsserver: {path: "{tool:typescript-6}/lib/tsserver.js", useSyntaxServer: never, useClientFileWatcher: true}
    quirks:
      verdict: tsserver
      ready: at_once
      searches_open_files: true
      many_projects: true
      needs_folder_events: true
      unicode_line_breaks: true
      reads: *script-reads
      skips: *script-skips
      restarts_for: /node_modules/
  - <<: *tsserver
    title: typescript-language-server
    when: {}
    initialization:
      disableAutomaticTypingAcquisition: true
      tsserver: {path: "{tool:typescript}/lib/tsserver.js", useSyntaxServer: never, useClientFileWatcher: true}
  - name: oxlint
    title: oxlint
    proven: [diagnostics]
    optional: true
    # With that variable set, it would run vite.config.ts.
    command: ["{node}", "--import=data:text/javascript,delete process.env.VP_VERSION", "{tool:oxlint}/bin/oxlint", --lsp]
    # Given here, they are in force from the first file. Later ones would not be.
    initialization: {settings: {run: onType}}
    # Plugins and such settings are programs, and types come from the project's tsgolint.
    runs_project_if:
      {.oxlintrc.json: &oxlint-runs 'jsPlugins|typeAware|typeCheck|extends|\\u', .oxlintrc.jsonc: *oxlint-runs,
       oxlint.config.ts: ., oxlint.config.mts: .}
    # With ready, we would not offer to pull again, and it would answer each pull with an empty list.
    quirks: {verdict: pull, asks_for_settings: true, reads: 'oxlint', skips: '/(node_modules|site-packages)$'}
adapters:
  - type: node
    title: Node inspector
    runtime: node
    program_optional: true
    launch: {runtime: "{runtime}"}
    launch_libraries: {libraries: true}
    exceptions: {uncaught: [uncaught], raised: [raised, uncaught]}
    quirks: {inspector: true, runtime_argument: runtimeArgs, env: whole, pages_all: true}
