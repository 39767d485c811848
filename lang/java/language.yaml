name: java
title: Java
extensions: {.java: java}
comments: {line: ["//"]}
grammars:
  - {name: java, queries: [java/java.scm]}
root_markers: [pom.xml, build.gradle, build.gradle.kts]
build_output:
  - {files: [pom.xml], folders: [target]}
  - {files: [build.gradle, build.gradle.kts, settings.gradle, settings.gradle.kts], folders: [build, .gradle]}
  - {files: ["*.iml"], folders: [out/production, out/test]}
imports: [kotlin]
server_variables: [JAVA_HOME]
project_files: [settings.gradle, settings.gradle.kts]
servers:
  - name: java
    title: jdtls
    proven: [diagnostics, references, hover, symbols, rename]
    # With the common pool's one worker on two cores, a search and the indexer wait for each other.
    command:
      [jdtls, --no-validate-java-version, --jvm-arg=-Xms64m, "--jvm-arg=-XX:TieredStopAtLevel=1", "--jvm-arg=-XX:+UseSerialGC",
       --jvm-arg=-Djava.import.generatesMetadataFilesAtProjectRoot=false, "--jvm-arg=-Djdt.core.sharedIndexLocation={cache}/index",
       --jvm-arg=-Djava.util.concurrent.ForkJoinPool.common.parallelism=4,
       "--jvm-arg=-Djava.io.tmpdir={temp}", -configuration, "{temp}/configuration", -data, "{temp}/data"]
    find:
      install: install Eclipse JDT LS (`brew install jdtls`, conda-forge's jdtls, or its makers' archive with bin/ on PATH)
    needs: [{name: java, probe: [--version], min_major: 21, install: "install a JDK of version 21 or later"}]
    quirks:
      verdict: jdtls
      ready: at_once
      ready_when: '^language/status .*"ServiceReady"'
      unchecked_when: 'is a non-project file|is not on the classpath'
      many_projects: true
      asks_for_settings: true
      reads_late: true
      # Until it has read a new text, the definition of a new method is its class.
      read_after: textDocument/documentSymbol
      renames_files: true
      needs_folder_events: true
      also_reads: classpath
      reads: '\.(java|jar)$'
      skips: '/(node_modules|site-packages)$'
      restarts_for: '\.jar$'
