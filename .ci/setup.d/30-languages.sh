# shellcheck shell=bash
# The language servers that no registry pin covers. The tests install the pinned ones.
install_jdtls() {
	micromamba create -q -y -p "$CI_CACHE/jdtls" -c conda-forge --no-deps 'jdtls=1.57.0'
}

[ -x "$CI_CACHE/jdtls/libexec/jdtls/bin/jdtls" ] || install_jdtls
export PATH="$PATH:$CI_CACHE/jdtls/libexec/jdtls/bin"

server_packages=(clangd-19 shellcheck rust-web-analyzer rust-web-src)
if ! dpkg -s "${server_packages[@]}" >/dev/null 2>&1; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${server_packages[@]}" >/dev/null
fi

# jdtls runs on Java 21 or later.
if ! grep -qsE '^JAVA_VERSION="(2[1-9]|[3-9][0-9])' /usr/lib/jvm/*/release; then
	[ -d "$CI_CACHE/jdk" ] || micromamba create -q -y -p "$CI_CACHE/jdk" -c conda-forge 'openjdk=21'
	export JAVA_HOME="$CI_CACHE/jdk/lib/jvm"
fi

# Built here, since the build would otherwise compete with every test for the processor.
go run ./cmd/codeintel tools install gopls
