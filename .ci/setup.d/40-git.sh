# shellcheck shell=bash
# A git that knows reftable. The tests of internal/vcs run with it and with the machine's own.
export CODEINTEL_TEST_RECENT_GIT="$CI_CACHE/git-2.56.0/bin/git"
if [ ! -x "$CODEINTEL_TEST_RECENT_GIT" ]; then
	micromamba create -q -y -p "$CI_CACHE/git-2.56.0" -c conda-forge 'git=2.56.0'
fi
