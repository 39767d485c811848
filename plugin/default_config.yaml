automatic_diagnostics: true
post_edit_wait_ms: 750
completion_wait_ms: 5000
idle_seconds: 300
# Empty: the project's own environment, else /opt/venv.
python: ""
# Empty: the node on PATH.
node: ""
debug_any_program: false
servers: {}
adapters: {}
debug_targets: {}
