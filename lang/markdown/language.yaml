name: markdown
title: Markdown
extensions: {.md: markdown}
named_only: true
servers:
  - name: markdown
    title: Marksman
    command: [marksman, server]
    find: {install: "install Marksman"}
