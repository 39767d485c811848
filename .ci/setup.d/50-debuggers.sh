# shellcheck shell=bash
# Debuggers, a newer Node, and the test runners that the debugger's tests stop in.
export CODEINTEL_TEST_DEBUGGERS="$CI_CACHE/debuggers"

install_debuggers() {
	local dir=$CODEINTEL_TEST_DEBUGGERS jobs=() job
	mkdir -p "$dir/bin" "$dir/js"
	{
		micromamba create -q -y -p "$dir/node" -c conda-forge 'nodejs=24' &&
			micromamba create -q -y -p "$dir/native" -c conda-forge 'gdb=18' &&
			ln -sf "$dir/native/bin/gdb" "$dir/bin/"
	} &
	jobs+=($!)
	{ python3 -m venv "$dir/venv" && "$dir/venv/bin/pip" install -q 'pytest==9.*' 'pytest-cov==7.*' 'django==5.2.*'; } &
	jobs+=($!)
	npm install --silent --prefix "$dir/js" --ignore-scripts --no-package-lock typescript@5.9.3 tsx@4.23.16 vitest@4.1.12 mocha@12.0.3 jest@30.5.2 &
	jobs+=($!)
	for job in "${jobs[@]}"; do wait "$job" || return; done
	touch "$dir/ready"
}

[ -e "$CODEINTEL_TEST_DEBUGGERS/ready" ] || install_debuggers
if ! command -v lldb-dap-19 >/dev/null; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends lldb-19 >/dev/null
fi
export PATH="$CODEINTEL_TEST_DEBUGGERS/bin:$PATH"
