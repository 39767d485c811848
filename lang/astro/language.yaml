name: astro
title: Astro
extensions: {.astro: astro}
root_markers: [package.json]
imports: [typescript]
servers:
  - name: astro
    title: Astro language server
    command: [astro-ls, --stdio]
    find: {install: "run `npm install -g @astrojs/language-server`"}
    runs_project: the project's TypeScript and Prettier plugins
