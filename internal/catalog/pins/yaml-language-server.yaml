name: yaml-language-server
version: "1.25.0"
registry: npm
languages: [yaml]
entry: bin/yaml-language-server
packages:
  - {name: "yaml-language-server", version: "1.25.0", into: "",
     checksum: "sha512:4833245ff4d66cfef2cd3a6f0793c0be2add7f0941fa8aa45d164b43a8d1e1fd573f8d9c17f99578ddf931cd53206d838747695bcd95dcd499eef695add4b267"}
  - {name: "@vscode/l10n", version: "0.0.18", into: "node_modules/@vscode/l10n",
     checksum: "sha512:2984881d59ac9646820f2c34d77a69858f9def1d6a57c219ba961f7887f3340fa7b1a5876e7e6e3ee411bdd445b1af7317319eb9d3eea06a19d4ea788eb25721"}
  - {name: "ajv", version: "8.20.0", into: "node_modules/ajv",
     checksum: "sha512:4e16e58be3a53a3fa230f60505505f2773a60809da4b2367e0cd6fcfd4fa1a46b926df5b6bf1c8479ea3a32eb9b58ea4c7f142179557341f35f58eff194ac118"}
  - {name: "ajv-draft-04", version: "1.0.0", into: "node_modules/ajv-draft-04",
     checksum: "sha512:9afd344deea79986d1a790c2c1c971b6def257f8e85c93c64bb9ccfbdec6771beeb6d08e7e02372b8536e736e8c9e5f43be9b223c11196ec507b9c258cc99523"}
  - {name: "ajv-i18n", version: "4.2.0", into: "node_modules/ajv-i18n",
     checksum: "sha512:bff7a2d9490211eb8a35787c453a2216c51c96653e1b9ecb3b53a8db639a80d304348c3e61bf1e330bc7bbb567f5f9a48c9cafe97725849f136ee8a04a094f92"}
  - {name: "fast-deep-equal", version: "3.1.3", into: "node_modules/fast-deep-equal",
     checksum: "sha512:7f7a90f68432f63d808417bf1fd542f75c0b98a042094fe00ce9ca340606e61b303bb04b2a3d3d1dce4760dcfd70623efb19690c22200da8ad56cd3701347ce1"}
  - {name: "fast-uri", version: "3.1.9", into: "node_modules/fast-uri",
     checksum: "sha512:852ff45addd86b4e37a0a5ecd2c231acca4a4084d784c2c8ad500a2978b8828cc60bdbfb6115959d7219ce334f4ced3633d05dc4b096a8ad7245780dce257225"}
  - {name: "json-schema-traverse", version: "1.0.0", into: "node_modules/json-schema-traverse",
     checksum: "sha512:34cf3f3fd9f75e35e12199f594b86415a0024ce5114178d6855e0103f4673aff31be0aadaa9017f483b89914314b1d51968e2dab37aa6f4b0e96bb9a3b2dddba"}
  - {name: "jsonc-parser", version: "3.3.1", into: "node_modules/jsonc-parser",
     checksum: "sha512:1d4807eb92b27a3ad414fbc714f6ea398d2bb058a9dc1a39c1be2782f762d44a426165100c2e55f98ee6670b3e0cb92be0cfffcd02686a7bb548ffbcec3bf5a1"}
  - {name: "picomatch", version: "4.0.7", into: "node_modules/picomatch",
     checksum: "sha512:a9c26ef3c436216a89b030f9dbd24a31dc069bf76f2275b81ef427470887f49b62849bf318eb1c0ed1c4df1d6904a794393cac43c91598b9c9da426eef285c18"}
  - {name: "prettier", version: "3.10.3", into: "node_modules/prettier",
     checksum: "sha512:0539c8965b8a0da35e8697aac662dd9c65b3a90ca6929f40edb934a0f70a05e5da4c6ade55ad0a73f5a6bbf4f56da28d09bc6f0cf05509a44fe191827cbd7a40"}
  - {name: "request-light", version: "0.5.8", into: "node_modules/request-light",
     checksum: "sha512:dd98e087ef1be5f851241419a32fb36d52a901018bca46b430f816df3aee4c5e1d14527c16a71fbbd62c02f8bfaef75c6937961b73246d9bf858ac409fff382e"}
  - {name: "require-from-string", version: "2.0.2", into: "node_modules/require-from-string",
     checksum: "sha512:5dfd2759ee91b1ece214cbbe029f5b8a251b9a996ae92f7fa7eef0ed85cffc904786b5030d48706bebc0372b9bbaa7d9593bde53ffc36151ac0c6ed128bfef13"}
  - {name: "vscode-jsonrpc", version: "8.2.0", into: "node_modules/vscode-jsonrpc",
     checksum: "sha512:0beaf478a25421f88321fc0986b89adf4f936163edb872571ed23b2746253a6280a3ba20c4fdb44f4cf107b1d9408161232be804fc16b248f1aef02d7e3c997c"}
  - {name: "vscode-languageserver", version: "9.0.1", into: "node_modules/vscode-languageserver",
     checksum: "sha512:c280721773c3a641c552b7946bb1e8b3bfa951675e58c5d1776ebe657d80f1c171eaffc93d3b5de3fb8dd3f8c1e9740761a3a51db8a8d373531c2aab806e67ee"}
  - {name: "vscode-languageserver-protocol", version: "3.17.5", into: "node_modules/vscode-languageserver-protocol",
     checksum: "sha512:99bd5bbd124df125739c00d219633dbbf6f4ec7ec4720d08dce8170ee2dd9f7d3bae5fc9dc0f580fafde60eb2caa179c2f6ee12b520f640b1aaa1d348bf2658e"}
  - {name: "vscode-languageserver-textdocument", version: "1.0.16", into: "node_modules/vscode-languageserver-textdocument",
     checksum: "sha512:a9e344b8e8bd6b7aa4a917fb19f7b3d962f65709414cb08d7a41c118ef64c4f554a7d5ee635e727d327d8f0bcec0a2342363215147d9abde4d4a9f8b2b508b42"}
  - {name: "vscode-languageserver-types", version: "3.17.5", into: "node_modules/vscode-languageserver-types",
     checksum: "sha512:2ddd557a536e5fda5d177f61d8781a79be611193366778d4aeb32059002ef368ccb59a7ba77bc94f70734e82ad648ecd810b2c6637b9a34cebc8eae142fcd002"}
  - {name: "vscode-uri", version: "3.2.0", into: "node_modules/vscode-uri",
     checksum: "sha512:9b6817a376e7d06d644fd227ccc7f4edf4dba8c6c6b727248f76c7e64b4b3bed52b2ffb28804d9e1d870690bfd5195b1261e84f481469d0ca3816543595043ae"}
  - {name: "yaml", version: "2.8.3", into: "node_modules/yaml",
     checksum: "sha512:02f6da08b38ed8eb70fe55b96e687d77f58475c0c5750a766766541f7a57f54da2872518d27bcbbfb27a4eb5a8c2495118f61b07f22e20c7d88316823e0e41a6"}
