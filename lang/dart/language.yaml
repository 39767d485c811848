name: dart
title: Dart
extensions: {.dart: dart}
root_markers: [pubspec.yaml]
build_output:
  - {files: [pubspec.yaml], folders: [build, .dart_tool]}
servers:
  - name: dart
    title: Dart analysis server
    command: [dart, language-server]
    find: {install: "install the Dart SDK"}
    runs_project: analyzer plugins
