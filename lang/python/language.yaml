name: python
title: Python
extensions: {.py: python, .pyi: python, .ipynb: python}
comments: {line: ["#"]}
grammars:
  - {name: python, extensions: [.py, .pyi, .pyw, .ipynb], queries: [python/python.scm]}
  - {name: pyproject.toml, manifests: [pyproject.toml]}
root_markers: [pyrightconfig.json, pyproject.toml, setup.py, setup.cfg]
build_output:
  - {files: [pyproject.toml, setup.py, setup.cfg], folders: [build/lib, "build/lib.*", "build/bdist.*", "build/temp.*", "build/scripts-*", dist, .eggs]}
shebang: '\b(python[\d.]*|uv run)\b'
folder_modules: [__init__]
folders_are_packages: true
import_roots: true
variables: [VIRTUAL_ENV, CONDA_PREFIX, PYTHONPATH, UV_PROJECT_ENVIRONMENT]
project_files: ["requirements*.txt", pyvenv.cfg, "*.pth", py.typed, ty.toml, ruff.toml, .ruff.toml]
includes:
  # A %run that is not read as an import.
  - {extension: .ipynb, directive: '#% .*?\brun(?: +-\w+)* +["'']?([^\r\n]*?\.(?:py|ipynb))\b', advice: run it}
used_from:
  - {title: magics, files: '\.ipynb$', declared: ., top_level: '#% .*\bNAME\b', member: '#% .*\.NAME\b'}
  - {title: templates, files: &templates '\.(html|jinja2?|j2)$|(^|/)templates/.*\.(txt|xml|json|md|rst)$', member: '\{[{%][^}]*\.NAME\b'}
  - {title: templates, files: *templates, declared: /templatetags/, top_level: '\{% *(filter +)?NAME\b|\{[{%][^}]*\| *NAME\b'}
  - title: entry points
    files: '(^|/)(pyproject\.toml|setup\.cfg|entry_points\.txt|Procfile|Dockerfile|[\w.-]*compose[\w.-]*\.ya?ml)$'
    declared: '\.py$'
    top_level: '\w:NAME\b'
uses:
  # A call or an attribute, unless def or class comes before it.
  - {after: '[(.]', before: '([-=(,\[{:+*/%|&<>.@~]|[^\\\r]\r?\n|\s(return|raise|await|with|in|not|and|or|if|elif|else|yield|assert|from)\s)[ \t]*'}
  - {before: '(->|\sexcept|\sraise|\sreturn|\sisinstance\(\w+,) +'}
  # The type of a parameter, and an argument of a generic type.
  - {after: '\)|,\r?\n|, \w+:| \|', before: '[(,]\s*\w+: '}
  - {after: '[\],]', before: '[:>,=\[|] *[\w.]+\[([\w.]+, )?'}
  - {before: '\n[ \t]*from [\w.]+ import (\([\w\s,]*|[\w ,]*)'}
servers:
  - name: python
    title: Pyright
    proven: [diagnostics, references, hover, symbols, rename]
    find: {install: "or use the checker that needs no Node, with config `servers: {ty: {}}`"}
    command:
      - "{node}"
      - --heap-growing-percent=50 # left alone, V8 lets the heap grow to four times what is live
      - --initial-old-space-size=200 # in MB; with that growth, a small heap would be collected every few checks
      - --max-inlined-bytecode-size-cumulative=100 # more inlining keeps the compiler busy, and slows the first checks
      - "{tool:pyright}/langserver.index.js"
      - --stdio
    # Two instances leave no core for V8's compiler and collector, so these get less to do. Node 24 has a cheaper compiler.
    sweep_flags:
      20: [--single-threaded-gc, --no-allocation-site-pretenuring, --initial-old-space-size=700, --interrupt-budget=300000, --turbo-force-mid-tier-regalloc]
      21: [] # neither 20's flags nor 22's were tried there
      22: [--single-threaded-gc, --no-allocation-site-pretenuring, --initial-old-space-size=700, --invocation-count-for-turbofan=10000]
      24: [--single-threaded-gc, --no-allocation-site-pretenuring, --initial-old-space-size=700, --invocation-count-for-turbofan=100000]
    settings:
      python:
        analysis: {typeCheckingMode: basic, diagnosticMode: openFilesOnly, autoSearchPaths: true}
    quirks:
      verdict: pull
      ready_log: '^(Found \d+ source files?|No source files found)'
      searches_open_files: true
      asks_for_settings: true
      ignores_untracked_events: true
      change_after_open: true
      one_thread: true
      counts_bom: true
      reads: &python-reads '\.(pyi?|pth|so|typed|toml)$'
      skips: &python-skips '/node_modules$|/lib/python3[^/]*/(test|idlelib)$'
  - name: ty
    title: ty
    proven: [diagnostics, references, hover, symbols, rename]
    optional: true
    replaces: python
    command: ["{tool:ty}/ty", server]
    quirks:
      verdict: pull
      ready: at_once
      searches_open_files: true
      asks_for_settings: true
      python_settings: ty
      many_threads: true
      needs_folder_events: true
      reads: *python-reads
      skips: *python-skips
  - name: ruff
    title: Ruff
    proven: [diagnostics, format, organize_imports]
    optional: true
    command: ["{tool:ruff}/ruff", server]
    quirks:
      verdict: pull
      ready: at_once
      asks_for_settings: true
      python_settings: none
      skips: '/(node_modules|site-packages)$'
adapters:
  - &debugpy
    type: python
    title: debugpy
    runtime: python
    min_runtime: "3.10"
    runs_modules: true
    command: ["{runtime}", "{tool:debugpy}/debugpy/adapter"]
    launch:
      python: ["{runtime}"]
      debugLauncherPath: "{scratch}/python/launcher.py"
      console: internalConsole
      justMyCode: true
      subProcess: true
      resolveSymlinks: true
      showReturnValue: true
      breakOnSystemExit: []
    launch_libraries: {justMyCode: false}
    # Its own log of a race at exit would bury the end of the program's output.
    env: {DEBUGPY_LOG_STDERR: none, PYDEVD_DISABLE_FILE_VALIDATION: "1", PYDEVD_INTERRUPT_THREAD_TIMEOUT: "10", PYDEVD_WARN_EVALUATION_TIMEOUT: "60"}
    exceptions: {uncaught: [uncaught], raised: [raised, uncaught]}
    quirks:
      pydevd_plugin: true
      runtime_argument: pythonArgs
      pages_all: true
      hit_condition: ">= %d"
      name_noise: ' +\((Current frame|note: full exception trace is shown.*)\)$'
      noise: '(?m)^(Frame skipped from debugging during step-in\.|Note: may have been skipped because of "justMyCode").*\n?'
      load_errors: [SyntaxError, IndentationError, TabError, ImportError, ModuleNotFoundError]
  - <<: *debugpy
    min_runtime: "3.8"
    command: ["{runtime}", "{tool:debugpy-old}/debugpy/adapter"]
