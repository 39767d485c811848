name: django-types
version: "0.24.0"
registry: pypi
languages: [python]
default: true
entry: django-stubs/__init__.pyi
packages:
  - {name: django-types, wheel: py3-none-any, checksum: "sha256:ddb478ca733e0dde5475118dd59ab340156980f9659fd92de2083326ae96100a"}
