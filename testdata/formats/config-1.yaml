version: 1
automatic_diagnostics: false
post_edit_wait_ms: 500
completion_wait_ms: 2000
idle_seconds: 60
request_seconds: 30
hang_seconds: 60
max_workspaces: 2
max_servers: 3
max_open_documents: 100
watch: scan
hints: true
result_style: lsp
max_edit_files: 50
max_proposals: 4
proposal_seconds: 120
verify_wait_ms: 5000
python: /absent/python
python_fallback: /absent/python3
node: /absent/node
servers:
  own: {extensions: [.x], language_id: x, command: [/absent/server], settings: {a: 1}, initialization: {b: 2}, beside: true, quirks: {ready: at_once}}
  ruff: {disabled: true}
index: false
index_exclude: [generated]
embedding: none
adapters:
  own: {command: [/absent/adapter], launch_arguments: {c: 3}}
debug_targets:
  app: {type: python, program: app.py, args: [one], cwd: src, env: {MODE: test}, env_secrets: {KEY: api_key}, extra_args: true}
debug_any_program: true
