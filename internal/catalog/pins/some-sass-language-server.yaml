name: some-sass-language-server
version: "2.3.8"
registry: npm
languages: [css]
entry: bin/some-sass-language-server
packages:
  - {name: "some-sass-language-server", version: "2.3.8", into: "",
     checksum: "sha512:ee6b9cf2c36cdd5600f7279938d32cafc32eb0d13adfa56a51cf43e45d7607bb9366fff62553c2d0cbae31482c434f8e66a7b26496b1379fa777a031628efc62"}
