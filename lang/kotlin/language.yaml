name: kotlin
title: Kotlin
extensions: {.kt: kotlin}
comments: {line: ["//"], block: ["/*", "*/"]}
grammars:
  - {name: kotlin, family: java, extensions: [.kt, .kts], queries: [kotlin/kotlin.scm]}
root_markers: [settings.gradle, settings.gradle.kts, pom.xml]
imports: [java]
servers:
  - name: kotlin
    title: kotlin-language-server
    command: [kotlin-language-server]
    find: {install: "install kotlin-language-server"}
    runs_project: Gradle or Maven builds
