// Joins the names that are one to Vue, and several in the code that its language core generates.

const { textOf } = require("./common.cjs");

/** @type {(one: import("typescript").Node, other: import("typescript").Node) => object} */
const link = (one, other) => ({
  sourceOffsets: [one.getStart()],
  generatedOffsets: [other.getStart()],
  lengths: [Math.min(one.getWidth(), other.getWidth())],
});

/**
 * A property that has a default takes its declaration from there, and is one name with that in the type.
 * @type {(ts: typeof import("typescript"), declared: Map<string, any>) => object[]}
 */
function linkDefaults(ts, declared) {
  const written = declared.get("__VLS_Props")?.type;
  const named = declared.get(written?.typeName?.text);
  const members = written?.members ?? named?.members ?? named?.type?.members ?? [];
  return (declared.get("__VLS_defaults")?.initializer?.properties ?? []).flatMap(({ name }) => {
    const member = name && ts.isIdentifier(name) && members.find((other) => other.name?.text === name.text);
    return member ? link(name, member.name) : [];
  });
}

/**
 * A template has its directives from a type with members such as `vFocus: typeof vFocus`.
 * @type {(ts: typeof import("typescript"), node: import("typescript").Node | undefined) => object[]}
 */
function linkDirectives(ts, node) {
  if (!node) return [];
  if (ts.isPropertySignature(node) && node.type && ts.isTypeQueryNode(node.type)) {
    return [link(node.name, node.type.exprName)];
  }
  return node.getChildren().flatMap((child) => linkDirectives(ts, child));
}

/**
 * The key `focus` of the option `directives` is v-focus. That is another word, so the client renames it.
 * @type {(code: { mappings: any[] }, declared: Map<string, any>, used: import("typescript").Identifier[]) => object[]}
 */
function linkRegistered(code, declared, used) {
  const keys = declared.get("__VLS_directivesOption")?.initializer?.properties ?? [];
  return used.flatMap((use) => {
    const key = keys.find(
      ({ name }) => name?.text && use.text === `v${name.text.replace(/^./, (c) => c.toUpperCase())}`,
    );
    if (!key) return [];
    for (const mapping of code.mappings.filter(({ generatedOffsets }) => generatedOffsets[0] === use.getStart())) {
      mapping.data = { ...mapping.data, navigation: mapping.data.navigation && { shouldRename: () => false } };
    }
    return link(key.name, use);
  });
}

/** @type {(ts: typeof import("typescript"), code: { snapshot: import("typescript").IScriptSnapshot }) => object[]} */
function linksOf(ts, code) {
  const text = textOf(code.snapshot);
  if (!/__VLS_defaults|__VLS_directives\.v(?!(Show|Html|Text)\b)/.test(text)) return [];
  const declared = new Map();
  const directives = [];
  const visit = (node) => {
    if (ts.isVariableDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isInterfaceDeclaration(node)) {
      declared.set(node.name.text, node);
    }
    if (ts.isPropertyAccessExpression(node) && node.expression.text === "__VLS_directives") directives.push(node.name);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile("code.tsx", text, ts.ScriptTarget.Latest, true));
  return [
    ...linkDefaults(ts, declared),
    ...linkDirectives(ts, declared.get("__VLS_LocalDirectives")),
    ...linkRegistered(code, declared, directives),
  ];
}

/** The snapshots whose code has had those links added. */
const linked = new WeakSet();

/** @type {<Plugin>(ts: typeof import("typescript"), plugin: Plugin) => Plugin} */
exports.withLinks = (ts, plugin) => {
  const { getServiceScript } = plugin.typescript;
  plugin.typescript.getServiceScript = (root) => {
    const script = getServiceScript(root);
    if (script && !linked.has(script.code.snapshot)) {
      linked.add(script.code.snapshot);
      script.code.linkedCodeMappings = [...(script.code.linkedCodeMappings ?? []), ...linksOf(ts, script.code)];
    }
    return script;
  };
  return plugin;
};
