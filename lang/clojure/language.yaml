name: clojure
title: Clojure
extensions: {.clj: clojure, .cljs: clojure, .cljc: clojure}
root_markers: [deps.edn, project.clj]
servers:
  - name: clojure
    title: clojure-lsp
    command: [clojure-lsp]
    find: {install: "install clojure-lsp"}
    runs_project: its classpath command
