name: nix
title: Nix
extensions: {.nix: nix}
comments: {line: ["#"], block: ["/*", "*/"]}
root_markers: [flake.nix]
servers:
  - name: nix
    title: nil
    command: [nil]
    find: {install: "install nil"}
    runs_project: the flake
