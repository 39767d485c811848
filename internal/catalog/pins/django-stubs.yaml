name: django-stubs
version: "6.1.3"
registry: pypi
languages: [python]
default: true
entry: django-stubs/__init__.pyi
packages:
  - {name: django-stubs, wheel: py3-none-any, checksum: "sha256:e23bc1b9e700817d1f369bfea62016c55c1d9ad7bc9ba73d3a21fc2008797816"}
  - {name: django-stubs-ext, wheel: py3-none-any, checksum: "sha256:ff528a9b42d8b44e84b6bc4c6256995d852ca66defc41ca76d91af0af37596dc"}
