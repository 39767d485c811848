# shellcheck shell=bash
# The coding agents that the tests set up and drive. docs/extending.md names these versions.
export CODEINTEL_TEST_CLIENTS="$CI_CACHE/clients"

install_clients() {
	local dir=$CODEINTEL_TEST_CLIENTS
	local pins=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 opencode-ai@1.19.5)
	[ "$(cat "$dir/ready" 2>/dev/null)" != "${pins[*]}" ] || return 0
	npm install --silent --prefix "$dir" --ignore-scripts --no-package-lock --no-audit "${pins[@]}"
	# Only these two need their scripts, which link the program for this platform.
	npm rebuild --silent --prefix "$dir" @anthropic-ai/claude-code opencode-ai
	echo "${pins[*]}" >"$dir/ready"
}

install_clients
