name: csharp
title: C#
extensions: {.cs: csharp}
comments: {line: ["//"], block: ["/*", "*/"]}
build_output:
  - {files: ["*.csproj"], folders: [obj, bin/Debug, bin/Release]}
grammars:
  - {name: csharp, queries: [csharp/csharp.scm]}
servers:
  - name: csharp
    title: csharp-ls
    command: [csharp-ls]
    find: {install: "run `dotnet tool install -g csharp-ls`"}
    runs_project: MSBuild targets and analyzers
