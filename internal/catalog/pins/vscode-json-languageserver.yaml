name: vscode-json-languageserver
version: "1.3.4"
registry: npm
languages: [json]
entry: bin/vscode-json-languageserver
packages:
  - {name: "vscode-json-languageserver", version: "1.3.4", into: "",
     checksum: "sha512:fa085e6e7b255e4e9f543c9206b4f4055aa8ccb0dd98a63fab18240c3e09b4e41c536bd77377bb8e1ed8c8cc6fbaf13ddc4f4e2ef06a52bbda8edb63f317f704"}
  - {name: "agent-base", version: "4.3.0", into: "node_modules/agent-base",
     checksum: "sha512:b1a95c1a78a75749cfaf0a46367e154d705bd523ae5d0062a9bacd5e87a2cc9b07aec2fa11114cd8d7b725448159113a69e34923644e3ff5841080d48837b772"}
  - {name: "debug", version: "3.1.0", into: "node_modules/debug",
     checksum: "sha512:397f17a8feffd5af5caa4c58c36c97b2cd797f6e8d2960690d741dd3fb8afca3ea7508716cf6bdf78867ce3704d95a90a43b257f9e7bdb770a3d43864a6318de"}
  - {name: "es6-promise", version: "4.2.8", into: "node_modules/es6-promise",
     checksum: "sha512:1c90c6c7975ac5e22fc5d071bc6d9c6fd838b44bf0224de2f3e9e15f4c86ad89995336e4760f106c37af85e0c1f20774fffb8f8f8735110b9af10f8c5624f4ff"}
  - {name: "es6-promisify", version: "5.0.0", into: "node_modules/es6-promisify",
     checksum: "sha512:0be77a51db180e4d2531e6c7351e12d8dc9b40c3278003a73b06014234ce8afd0c92824c3f4332c369a0a432c17297c29912f1c85a98852fc27ce10dab848985"}
  - {name: "http-proxy-agent", version: "2.1.0", into: "node_modules/http-proxy-agent",
     checksum: "sha512:ab01db04b57b5af881974ad0b0ecc7ea8e65c32388bf0a7f05d167bd5c5739195dbb94e68c57e3cc17165164b9916019866bfe26d883852b900a9e2c05f6c882"}
  - {name: "https-proxy-agent", version: "2.2.4", into: "node_modules/https-proxy-agent",
     checksum: "sha512:3a6bdfa10e7758b8ed03d1de60ff5136b58c273cc0cf524669216bd678a38343d547525a0ffc5b26ad667442089711a95e9f5e49efced8b814f432664cf77412"}
  - {name: "jsonc-parser", version: "3.3.1", into: "node_modules/jsonc-parser",
     checksum: "sha512:1d4807eb92b27a3ad414fbc714f6ea398d2bb058a9dc1a39c1be2782f762d44a426165100c2e55f98ee6670b3e0cb92be0cfffcd02686a7bb548ffbcec3bf5a1"}
  - {name: "ms", version: "2.0.0", into: "node_modules/ms",
     checksum: "sha512:4e9a7ad0fe885090d3b8eabfe59f1c76c93326e8dfc2a7ce4e4af02308fb211212a679099d3e92c89e0f08f9c63281630bd75d85a979295218b40b7dee2c74e4"}
  - {name: "request-light", version: "0.4.0", into: "node_modules/request-light",
     checksum: "sha512:7e29b38c8570e74e850592eca530171dda6f82f41e6f28e93722d17747ba76b3cf46aee072b44e786591c85f35c0ba858398a33e09ce41b99f724e70753aa948"}
  - {name: "vscode-json-languageservice", version: "4.2.1", into: "node_modules/vscode-json-languageservice",
     checksum: "sha512:c469aff50216b361fca1b19b5a0fac20f23fdffa45823ff9396061373b34d0191843d51a07617a24968607fdbf60e649dc1bcb5d04c2e10ee6baa536e5080084"}
  - {name: "vscode-nls", version: "5.2.0", into: "node_modules/vscode-json-languageservice/node_modules/vscode-nls",
     checksum: "sha512:440687c7b075e19534e04537d694feacacf6ff34a5ef132c7c866ea3ca5df8a64ee8f5ed426a5ebe9ab7bf1bd635cac66dd9a133faebe54c39333f8d05f8559e"}
  - {name: "vscode-jsonrpc", version: "6.0.0", into: "node_modules/vscode-jsonrpc",
     checksum: "sha512:c27240e019c48ce4b214cbe365da623b0852abdb83a0af1efe4a512434da318cf0964ae11b57f00c8648f7808bb0bce508ae5c21b30cb4594995f479ecb6af9a"}
  - {name: "vscode-languageserver", version: "7.0.0", into: "node_modules/vscode-languageserver",
     checksum: "sha512:eb41d3c79203f9f2d17207477e6cf42c36405d8115ebc7f3c06d095b010f06875ef4db8c613231b985cf8389e03bc8bcf8ebb494cef2e86cda6166e20cbd1daf"}
  - {name: "vscode-languageserver-protocol", version: "3.16.0", into: "node_modules/vscode-languageserver-protocol",
     checksum: "sha512:b1d794a006b071e41d8087d323eb1d7309222b6294fb671b1180346a0cccdaea9a532d94a679c61ed5931d512d4b4112e331d4d1e30544637ea10803c650fae8"}
  - {name: "vscode-languageserver-types", version: "3.16.0", into: "node_modules/vscode-languageserver-protocol/node_modules/vscode-languageserver-types",
     checksum: "sha512:93c96e0c85895b27a72dce53a0541031a4aba821e22f0c8a3c728f419e73cf6d6f33ebc85544afb11a5c6e21021f8591f3c2b65d9a9ce12711719ee793f8db78"}
  - {name: "vscode-languageserver-textdocument", version: "1.0.16", into: "node_modules/vscode-languageserver-textdocument",
     checksum: "sha512:a9e344b8e8bd6b7aa4a917fb19f7b3d962f65709414cb08d7a41c118ef64c4f554a7d5ee635e727d327d8f0bcec0a2342363215147d9abde4d4a9f8b2b508b42"}
  - {name: "vscode-languageserver-types", version: "3.18.6", into: "node_modules/vscode-languageserver-types",
     checksum: "sha512:0c40ed8a4e18ba94be9ce838271a89d87e5e73f9b8b530fd6b998670154662440a650a35008177653a223fcf80d24533ca1caa5f974c9cf0c49e1b66cedb3b18"}
  - {name: "vscode-nls", version: "4.1.2", into: "node_modules/vscode-nls",
     checksum: "sha512:edb387c4fb1fcae0aa98ffa1657b1c2e1887c1eec24ae144e21ca16ecdb6c4f2214388eff7d15c478781cdf61854b3f7e7a1cd16976fcfadc515bff1c3a4f823"}
  - {name: "vscode-uri", version: "3.2.0", into: "node_modules/vscode-uri",
     checksum: "sha512:9b6817a376e7d06d644fd227ccc7f4edf4dba8c6c6b727248f76c7e64b4b3bed52b2ffb28804d9e1d870690bfd5195b1261e84f481469d0ca3816543595043ae"}
