name: python
title: Python
extensions: {.py: python, .pyi: python}
root_markers: [pyrightconfig.json, pyproject.toml, setup.py, setup.cfg]
project_files: ["requirements*.txt", pyvenv.cfg, "*.pth", py.typed]
environment: python
servers:
  - name: python
    title: Pyright
    command: ["{node}", "{tool:pyright}/langserver.index.js", --stdio]
    settings:
      python:
        analysis: {typeCheckingMode: basic, diagnosticMode: openFilesOnly, autoSearchPaths: true}
    quirks:
      verdict: pull
      ready_log: '^(Found \d+ source files?|No source files found)'
      change_after_open: true
      counts_bom: true
