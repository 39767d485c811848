# The last release that runs on Python 3.8 and 3.9.
name: debugpy-old
version: "1.8.21"
registry: pypi
languages: []
entry: debugpy/adapter/__main__.py
packages:
  - {name: debugpy, wheel: py2.py3-none-any, checksum: "sha256:b1e37d333663c8851516a47364ef473da127f9caebe4417e6df6f5825a7e9a92"}
