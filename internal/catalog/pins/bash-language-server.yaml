name: bash-language-server
version: "5.8.1"
registry: npm
languages: [bash]
entry: out/cli.js
packages:
  - {name: "bash-language-server", version: "5.8.1", into: "",
     checksum: "sha512:17783484a6610a229b2d47fdc24ad24faf99ca9b07bc9a9a271c3ff89ed62b6cb0845c9cf3eee34874935355036277199325a06ca57af9e672e6a59366da17c3"}
  - {name: "@mixmark-io/domino", version: "2.3.0", into: "node_modules/@mixmark-io/domino",
     checksum: "sha512:3ba17c62fe7e870e327a00ac48d839d8973baf72522f54b96673bab98e401ed10ccf4ba35903b0a53e379744c0cd6fc7a0adc7a244ec643df67cfaa70e5d25ef"}
  - {name: "@nodelib/fs.scandir", version: "2.1.5", into: "node_modules/@nodelib/fs.scandir",
     checksum: "sha512:beadb806adf29b91c4426d8d282af7c970f08dceef4ec1138510e7929d832bda75baa2d1f831eeae6fcd393a34286ec760753b7a9a4a663dcccaa62e3017fada"}
  - {name: "@nodelib/fs.stat", version: "2.0.5", into: "node_modules/@nodelib/fs.stat",
     checksum: "sha512:46484f3e9db3aea0c0400ff68cd867ced70f025bfae17761229edaef8e78039a2f23b06e93182decc5fbb9dc00bb7ce0d437293d4d2bcf7555d5279aaaf638f8"}
  - {name: "@nodelib/fs.walk", version: "1.2.8", into: "node_modules/@nodelib/fs.walk",
     checksum: "sha512:a0607e53196059c810920c28f067041b07a6a1316ddc520ef5a6da6c199a1b05c8a01299f864f2d293f5f396de1a0ecb96287f3521d25765c0b35967ce7a1c4a"}
  - {name: "@one-ini/wasm", version: "0.2.1", into: "node_modules/@one-ini/wasm",
     checksum: "sha512:4d4a8445718d4e27d9f72da0df03f142bc371e91efff4d83b16dc3f744fdc74861a27acbd59aa94a636b5365e4a08ab47cfd4dea065f550cf2d85c3566f18136"}
  - {name: "balanced-match", version: "4.0.4", into: "node_modules/balanced-match",
     checksum: "sha512:04bae011c453c17da8ea01b118e08dc8cbc64a9df96287ee633c3d87520c4d198aaadb40659554ebb6dd6fd3ebdaf50703cfa3de2dad25f8cee82ebee26c864c"}
  - {name: "brace-expansion", version: "5.1.6", into: "node_modules/brace-expansion",
     checksum: "sha512:e6510543e974c9cc329d191cedff429f2df63dedad981bc4d86eeab655d1f9b168dbbd23f4dd2fe69503b89403cdbcc53f05631048a3b3bd0531e027bf86ec4b"}
  - {name: "braces", version: "3.0.3", into: "node_modules/braces",
     checksum: "sha512:c906d780efce499543d88b222e5ae8fbb1dfe90d7c109aca484b1da0ccca78f29772dde0bc3f282dc390748cc6ba9af9163f840def203bf9717350737cca71bc"}
  - {name: "commander", version: "14.0.3", into: "node_modules/commander",
     checksum: "sha512:1fecb4268fd3d5167da8f3f8121d6991c41c2d1825ada25a48ba323ad1f1bba01aa648d6542cb64a2b75410e31dc39e0f2a0e54ac6447adee0e4fab4e8cbd383"}
  - {name: "editorconfig", version: "3.0.2", into: "node_modules/editorconfig",
     checksum: "sha512:4f48b1f0686dc722957d414472f74d0eddd81aa9709051db0f8ff96e01540e0166c6123f712440789f3bfd2cfffc2abc11a9ba257fdedb7464a053bbd4feda00"}
  - {name: "fast-glob", version: "3.3.3", into: "node_modules/fast-glob",
     checksum: "sha512:ecca6d2fc53472a705773233c0e4c7a22957f71e41acdab27bb67f2ee0bb9023118a8d44312caa44adc1100503eec5d1ab8893e00cd356e65d8604364c2bd82e"}
  - {name: "fastq", version: "1.20.5", into: "node_modules/fastq",
     checksum: "sha512:f9dbf98225c9297d0a0eebfcd753d3bf8d30ce6bb0bda9fa81a9ded1525db624e17c74455333c82a9f90f5ed644ffa1a9d40c2823ee9a48a7c5f6136256b7c29"}
  - {name: "fill-range", version: "7.1.1", into: "node_modules/fill-range",
     checksum: "sha512:62c1a97b75872caf19622e2d583836272dde6d1cf6ad7a300f19e57786e4401d3471cff5670f405a70b48bdced0c98ad8afb50bda23d29a2f22ab73e8415b4ca"}
  - {name: "fuzzy-search", version: "3.2.1", into: "node_modules/fuzzy-search",
     checksum: "sha512:bc070f8b2a26b758a8280b002f6bb148004727826efdee1478333e8353a5474bd5e1884b18c36c74b36f653a440d8e09092b7413884048234ce6dd844edb1bca"}
  - {name: "glob-parent", version: "5.1.2", into: "node_modules/glob-parent",
     checksum: "sha512:00e22049009ea62258c0fdc04671b1fb95674eed870587736c63f8e5e2f0d6faf7cc1def64b7b279dd6c0bd8676dc39cf7f4ab33233944f42b906cf8692f59a3"}
  - {name: "is-extglob", version: "2.1.1", into: "node_modules/is-extglob",
     checksum: "sha512:49b29b00d90deb4dd58b88c466fe3d2de549327e321b0b1bcd9c28ac4a32122badb0dde725875b3b7eb37e1189e90103a4e6481640ed9eae494719af9778eca1"}
  - {name: "is-glob", version: "4.0.3", into: "node_modules/is-glob",
     checksum: "sha512:c5e9526b21c7dfa66013b6568658bba56df884d6cd97c3a3bf92959a4243e2105d0f7b61f137e4f6f61ab0b33e99758e6611648197f184b4a7af046be1e9524a"}
  - {name: "is-number", version: "7.0.0", into: "node_modules/is-number",
     checksum: "sha512:e350a27e483a7bc4f2952a5db53a5e2d532abd20445734edb47bc4443ef8d7ea6767c00dbf4d34e0c44be3740a3c394af5c1af369e8d6566540656c65d8c719e"}
  - {name: "merge2", version: "1.4.1", into: "node_modules/merge2",
     checksum: "sha512:f2aed51203095b827cb5c7d53f2f20d3d35c43065d6f0144aa17bf5999282338e7ff74c60f0b4e098b571b10373bcb4fce97330820e0bfe3f63f9cb4d1924e3a"}
  - {name: "micromatch", version: "4.0.8", into: "node_modules/micromatch",
     checksum: "sha512:3d7c1f06162ed210423f0f039f413e58361beda7f77522d558a8b71c6bfce08745e13c85a02d32b3115dd06a31c3b9d2bf84ff3f3109431b18b0488508aa3604"}
  - {name: "minimatch", version: "10.2.6", into: "node_modules/minimatch",
     checksum: "sha512:be92d012cf952c2af59d4d015d2d3b99a628170943007d209e042ebadb71230bad0c510c1ead9b957fbcbe98310dd2b72753f08c22627a9efb3a2b536782e5d4"}
  - {name: "picomatch", version: "2.3.2", into: "node_modules/picomatch",
     checksum: "sha512:57bfaf404274e99f9ce6d4b27bc4be9c751f239d71a172178c743df5c42d294910aaa3b590efca08951f657b81e3b87f60194385a8761f785d5065e7f227b4a0"}
  - {name: "queue-microtask", version: "1.2.3", into: "node_modules/queue-microtask",
     checksum: "sha512:36e68d49ae9f94a4f925a498433268934e09cd32f5080e9a1a1bf9adf2d6dcf82a03e3360a1a59427002f21f22e19164052f17e51aa40c11c0eebe217a3dcaf4"}
  - {name: "reusify", version: "1.1.0", into: "node_modules/reusify",
     checksum: "sha512:83a4147dfd38a19a47b34786e69f37ac52e11de574d2e83f61ff6764ce9f2de52b3e0b814e44d039da40596b29321e794d97d54033da37735025f6d5440c5d23"}
  - {name: "run-parallel", version: "1.2.0", into: "node_modules/run-parallel",
     checksum: "sha512:e65e15c9947ce8b67f943c594d1ea3a8bf00144d92d0814b30fdba01b8ec2d5003c4776107f734194b07fb2dfd51f0a2dddcf3f0e950b8f9a768938ca031d004"}
  - {name: "semver", version: "7.8.6", into: "node_modules/semver",
     checksum: "sha512:f65a52494e0c972de6aedaeec0bb3578b2bafa0cdbcea78117044d8c88c4fbd2ee0e959d61cb6b4254377a3d489608bb8249e9b134673e82cff03a421ea1c827"}
  - {name: "to-regex-range", version: "5.0.1", into: "node_modules/to-regex-range",
     checksum: "sha512:eb93fb8b3e97e7212bd5cc1c82f4316db230ed493780ecb974876d678ac3bde2ea86b7493fe2e2fc7c7ab722b43446fed860b29de08c2621aaac00c248d93cb1"}
  - {name: "turndown", version: "7.2.4", into: "node_modules/turndown",
     checksum: "sha512:23cc85b1f4739b32b4595d6934d380e00ef2e110df1713d1c5bdedf9edee8b5e2a4863b11ad8923fa1a3797f98e821dbec761a163ec40940fb544e6440c65619"}
  - {name: "vscode-jsonrpc", version: "9.0.2", into: "node_modules/vscode-jsonrpc",
     checksum: "sha512:49b41257dc917a6011c5e5f0e8b539b12e99ab47bdfc3802097e727a51f6eb76505ae91b4e4f0417c7e34ebaf577389ab1fe06c2525bbd3c059d3ae74055995d"}
  - {name: "vscode-languageserver", version: "10.1.1", into: "node_modules/vscode-languageserver",
     checksum: "sha512:fdc1b4e058aaf7dac4b680eb7cfa6fd24e8dc94165724e4636d64b419bf5af190191cff816b24dbc42933799354a2dced61460b8ffbe7226255fd71d8dd63115"}
  - {name: "vscode-languageserver-protocol", version: "3.18.3", into: "node_modules/vscode-languageserver-protocol",
     checksum: "sha512:0c5e3df96795e69cb8ccee618686e9eb48e3b0348ad2502a0343ae2812c1be9e36dc73d641c09b859cf7260c9f21ec2c133d9ff14f97ef9c4d2051dd897666db"}
  - {name: "vscode-languageserver-textdocument", version: "1.0.14", into: "node_modules/vscode-languageserver-textdocument",
     checksum: "sha512:110caa24c8b9e761386537f8ea2cd0e058fa5eabaac42c924772796520f54a2b0c7fa45fa5e3961f118113c1abe95d3fdc61c819d0330e7f05f3ed674c60a7a1"}
  - {name: "vscode-languageserver-types", version: "3.18.3", into: "node_modules/vscode-languageserver-types",
     checksum: "sha512:5c897327b429fe3cd223576ceff1703c05ab3de4d903ba40b655b885d27527ac575892fa751f506270e124e74bcdd2a1510e4c9ba9af50cc3edc370e4106ac3f"}
  - {name: "web-tree-sitter", version: "0.27.0", into: "node_modules/web-tree-sitter",
     checksum: "sha512:5cad3c823e91c133106ad006eee5513fc32e9eaa2d2ff5c2d7dbc782448f2a610b81b18f063e040af07c85a1ce527ca3ea5b3607cb78d944eba35e33c468001e"}
  - {name: "zod", version: "3.25.76", into: "node_modules/zod",
     checksum: "sha512:83352dfeab7cd675ec14628815c0b76277c4031e4d92e9c27e70e5bee0524854b4d9b717bb82e679ad001485306cb5b158fc7777da7c4b94286ae8ca70d43171"}
