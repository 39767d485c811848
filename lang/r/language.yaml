name: r
title: R
extensions: {.r: r}
root_markers: [DESCRIPTION]
servers:
  - name: r
    title: R languageserver
    command: [R, --no-echo, -e, "languageserver::run()"]
    find: {install: "install R and its languageserver package"}
    runs_project: .Rprofile
