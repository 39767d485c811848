name: ty
version: "0.0.104"
registry: pypi
languages: []
entry: ty
packages:
  - {name: ty, platform: darwin/amd64, wheel: py3-none-macosx_10_12_x86_64, from: ty-0.0.104.data/scripts,
     checksum: "sha256:d83988dd0ace56c133417a976b798844c4c3f6b9e28b2856e5026432a6d907ee"}
  - {name: ty, platform: darwin/arm64, wheel: py3-none-macosx_11_0_arm64, from: ty-0.0.104.data/scripts,
     checksum: "sha256:bab34539aedf4fb5dfcc9724874bce05fc79cb85cb783b1084e8615d4e6d6755"}
  - {name: ty, platform: linux/arm64, wheel: py3-none-musllinux_1_2_aarch64, from: ty-0.0.104.data/scripts,
     checksum: "sha256:082468bace6f213feef97fa19aec53228c09d2b551bf169ed01c120502a40fa7"}
  - {name: ty, platform: linux/amd64, wheel: py3-none-musllinux_1_2_x86_64, from: ty-0.0.104.data/scripts,
     checksum: "sha256:344ab49886b3495a0093bb35d61b1f1b49764b27360fa43ff6b6da3820bcc180"}
