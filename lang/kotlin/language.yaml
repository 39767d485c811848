name: kotlin
title: Kotlin
extensions: {.kt: kotlin}
root_markers: [settings.gradle, settings.gradle.kts, pom.xml]
servers:
  - name: kotlin
    title: kotlin-language-server
    command: [kotlin-language-server]
    find: {install: "install kotlin-language-server"}
    runs_project: Gradle or Maven builds
