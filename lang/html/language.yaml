name: html
title: HTML
extensions: {.html: html, .htm: html}
named_only: true
servers:
  - name: html
    title: vscode-html-language-server
    command: [vscode-html-language-server, --stdio]
    find: {install: "install the HTML server of VS Code under that name"}
