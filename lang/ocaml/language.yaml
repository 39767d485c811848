name: ocaml
title: OCaml
extensions: {.ml: ocaml, .mli: ocaml.interface}
comments: {block: ["(*", "*)"]}
root_markers: [dune-project]
build_output:
  - {files: [dune-project], folders: [_build]}
servers:
  - name: ocaml
    title: OCaml-LSP
    command: [ocamllsp]
    find: {install: "run `opam install ocaml-lsp-server`"}
    runs_project: preprocessors
