name: dart
title: Dart
extensions: {.dart: dart}
comments: {line: ["//"], block: ["/*", "*/"]}
root_markers: [pubspec.yaml]
project_files: [analysis_options.yaml, pubspec.lock]
build_output:
  - {files: [pubspec.yaml], folders: [build, .dart_tool]}
servers:
  - name: dart
    title: Dart analysis server
    proven: [diagnostics, references, hover, symbols, rename]
    command: [dart, --suppress-analytics, language-server, --no-plugins]
    find: {probe: [--version], install: "install the Dart SDK"}
    # It would run `dart pub`, which downloads and writes, when pubspec.yaml changes.
    env: {ANALYZER_STATE_LOCATION_OVERRIDE: "{cache}", DART_SERVER_DISABLE_PUB_COMMAND: "1"}
    asides:
      - pattern: "^Target of URI doesn't exist: 'package:"
        also: "isn't defined|isn't an? |^Undefined|can only (extend|implement|mix)|doesn't override|^No associated"
        unless: [.dart_tool/package_config.json]
        note: its packages are not resolved, so unknown names are not reported; run `dart pub get`
    quirks:
      verdict: last_push
      verdict_after: textDocument/hover
      canary: ")"
      ready: at_once
      searches_open_files: true
      registers_late: true
      reads_late: true
      asks_for_settings: true
