name: css
title: CSS and SCSS
extensions: {.css: css, .scss: scss}
named_only: true
servers:
  - name: css
    title: Some Sass
    proven: [diagnostics, hover, symbols]
    command: ["{node}", "{tool:some-sass-language-server}/bin/some-sass-language-server", --stdio]
    settings:
      editor: {}
      somesass:
        css: {diagnostics: &on {enabled: true}, hover: *on, documentSymbols: *on, definition: *on, references: *on}
    quirks: {verdict: copy, asks_for_settings: true}
