name: csharp
title: C#
extensions: {.cs: csharp}
servers:
  - name: csharp
    title: csharp-ls
    command: [csharp-ls]
    find: {install: "run `dotnet tool install -g csharp-ls`"}
    runs_project: MSBuild targets and analyzers
