name: gopls
version: "v0.23.0"
registry: go
languages: [go]
entry: gopls
packages:
  - {name: golang.org/x/tools/gopls, checksum: "h1:Dn6mf9WXu9iLnTftDDMb9wV0c6Se7PjzEMqP0LEe08Y="}
