name: pyright
version: "1.1.414"
registry: npm
languages: [python]
default: true
entry: langserver.index.js
packages:
  - {name: pyright, checksum: "sha256:bf5f473f6167c0d14175492c3263d783b4489a6956e1c06c18e15228e3a3fa42"}
