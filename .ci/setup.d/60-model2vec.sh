# shellcheck shell=bash
# The model2vec package, against which our embeddings are checked.
export CODEINTEL_TEST_MODEL2VEC="$CI_CACHE/model2vec-0.13.0/bin/python"
if [ ! -e "$CI_CACHE/model2vec-0.13.0/ready" ]; then
	python3 -m venv "$CI_CACHE/model2vec-0.13.0"
	"$CODEINTEL_TEST_MODEL2VEC" -m pip install --quiet --disable-pip-version-check model2vec==0.13.0 tokenizers==0.23.3
	touch "$CI_CACHE/model2vec-0.13.0/ready"
fi
