name: scala
title: Scala
extensions: {.scala: scala}
comments: {line: ["//"], block: ["/*", "*/"]}
root_markers: [build.sbt, build.mill]
build_output:
  - {files: [build.sbt], folders: [target, project/target, .bloop, .metals]}
  - {files: [build.mill, build.sc], folders: [out]}
imports: [java]
servers:
  - name: scala
    title: Metals
    command: [metals]
    find: {install: "run `cs install metals`"}
    runs_project: the build, and writes .metals and .bloop folders
