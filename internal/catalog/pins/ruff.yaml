name: ruff
version: "0.17.5"
registry: pypi
languages: []
entry: ruff
packages:
  - {name: ruff, platform: darwin/amd64, wheel: py3-none-macosx_10_12_x86_64, from: ruff-0.17.5.data/scripts,
     checksum: "sha256:b72fbc232e328bdbb9cdddf4f1aedcd61bd1aa64d75fc012114b4add0bd7f26b"}
  - {name: ruff, platform: darwin/arm64, wheel: py3-none-macosx_11_0_arm64, from: ruff-0.17.5.data/scripts,
     checksum: "sha256:6f0db748508f04a04e3fbebcc636a5c8b3bd76274f8ed28f497c44d75c2ea2d7"}
  - {name: ruff, platform: linux/arm64, wheel: py3-none-musllinux_1_2_aarch64, from: ruff-0.17.5.data/scripts,
     checksum: "sha256:f93d2b7d449ed9545304f6923699ca20d13c675b69f258481709a08ae61076db"}
  - {name: ruff, platform: linux/amd64, wheel: py3-none-musllinux_1_2_x86_64, from: ruff-0.17.5.data/scripts,
     checksum: "sha256:86bd1f3b83c25f9b8055c6e796f0685b39d3127ce947322098c3108cf82fd586"}
