name: clojure
title: Clojure
extensions: {.clj: clojure, .cljs: clojure, .cljc: clojure}
comments: {line: [";"]}
root_markers: [deps.edn, project.clj]
build_output:
  - {files: [deps.edn, project.clj], folders: [target, .cpcache]}
servers:
  - name: clojure
    title: clojure-lsp
    command: [clojure-lsp]
    find: {install: "install clojure-lsp"}
    initialization: {cache-path: "{cache}"}
    runs_project: its classpath command, and may write to .clj-kondo
