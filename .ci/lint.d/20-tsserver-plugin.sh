# shellcheck shell=bash
# The plugin that runs inside tsserver.
"$BIOME" ci --error-on-warnings lang/typescript/nodeenv
