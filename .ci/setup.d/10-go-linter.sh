# golangci-lint: conda-forge's build where micromamba is at hand, else built from its module.
linter_version=2.12.2
linter_dir="$CI_CACHE/golangci-lint-$linter_version"
if [ ! -x "$linter_dir/bin/golangci-lint" ]; then
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$linter_dir" --override-channels --channel conda-forge "golangci-lint=$linter_version"
  else
    GOBIN="$linter_dir/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$linter_version"
  fi
fi
mkdir -p "$CI_CACHE/bin"
ln -sf "$linter_dir/bin/golangci-lint" "$CI_CACHE/bin/"
export PATH="$CI_CACHE/bin:$PATH"

# A cached finding keeps the path of the checkout it was made in, where its nolint mark is looked for.
GOLANGCI_LINT_CACHE="$PWD/.cache/golangci-lint"
export GOLANGCI_LINT_CACHE
