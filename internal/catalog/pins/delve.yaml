name: delve
version: "v1.27.2"
registry: go
languages: [go]
entry: dlv
packages:
  - {name: github.com/go-delve/delve, from: cmd/dlv, checksum: "h1:dhcjFjiVoQI53uwsG7EqYiMhdvFuywsBZx4KDOK+sYE="}
