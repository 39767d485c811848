name: debugpy
version: "1.8.22"
registry: pypi
languages: [python]
default: true
entry: debugpy/adapter/__main__.py
packages:
  - {name: debugpy, wheel: py2.py3-none-any, checksum: "sha256:a9e9d3550e15ca479c59333e90845029190531f0cacfedab3b815a57bd913947"}
