# The plugin's tests and linters: Chromium, a Python environment that stays off PATH, Alpine and Biome.
command -v chromium >/dev/null || { apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium >/dev/null; }

export PLUGIN_PYTHON=$CI_CACHE/plugin/venv/bin/python
export ALPINE_JS=$CI_CACHE/plugin/node_modules/alpinejs/dist/cdn.min.js
export BIOME=$CI_CACHE/plugin/node_modules/.bin/biome

[ -x "$PLUGIN_PYTHON" ] || python3 -m venv "$CI_CACHE/plugin/venv"
"$PLUGIN_PYTHON" -m pip install -q --disable-pip-version-check -r plugin/requirements-dev.txt
# The Alpine release that Agent Zero ships.
npm install --prefix "$CI_CACHE/plugin" --silent --no-audit --no-fund --ignore-scripts --prefer-offline \
	alpinejs@3.14.9 @biomejs/biome@2.6.9
