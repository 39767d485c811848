name: scala
title: Scala
extensions: {.scala: scala}
root_markers: [build.sbt, build.mill]
imports: [java]
servers:
  - name: scala
    title: Metals
    command: [metals]
    find: {install: "run `cs install metals`"}
    runs_project: the build
