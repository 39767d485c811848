// Reads Vue components with the language core that vue-tsc uses.

const { installed, scriptsOf, textOf } = require("./common.cjs");
const { checksOff, note } = require("./diagnostics.cjs");
const nuxt = require("./nuxt.cjs");
const { withLinks } = require("./vue_links.cjs");

/** The plugins that settings have named, and that were not loaded. */
const withheld = new Set();
let isGuarded = false;

/**
 * Settings, and a comment at the top of a component too, can name plugins. All of them pass through here.
 * @type {(core: { CompilerOptionsResolver: Function }) => void}
 */
function withholdPlugins({ CompilerOptionsResolver: { prototype } }) {
  const { addConfig } = prototype;
  prototype.addConfig = function ({ plugins, ...options }, ...rest) {
    for (const plugin of [plugins ?? []].flat()) withheld.add(String(plugin?.name ?? plugin));
    return addConfig.call(this, options, ...rest);
  };
  isGuarded = true;
}

/**
 * The language core keeps only one script of each kind, and Vue's compiler refuses a second.
 * @type {(root: any) => import("./diagnostics.cjs").Finding[]}
 */
function repeatedScripts({ snapshot, ir }) {
  const blocks = [ir.template, ...ir.styles, ...ir.customBlocks].filter(Boolean);
  const isOutermost = ({ start }) => !blocks.some((block) => block.start < start && start < block.end);
  const isSetup = ({ tag }) => /\ssetup\b/.test(tag);
  const scripts = scriptsOf(textOf(snapshot)).filter((script) => script.code.trim() && isOutermost(script));
  return scripts
    .filter((script, i) => scripts.slice(0, i).some((earlier) => isSetup(earlier) === isSetup(script)))
    .map(({ tag, start }) => ({
      code: "vue-syntax",
      message: "A component can have only one <script> and one <script setup>; join this to the earlier one.",
      start: start - tag.length,
      length: tag.length,
    }));
}

/** @type {(host: { ts: any, info: any, folder: string, trusted: boolean, load: (id: string) => any }) => object} */
module.exports = ({ ts, info, folder, trusted, load }) => {
  const core = load(folder);
  if (!trusted && !isGuarded) withholdPlugins(core);
  const { project } = info;
  const { vueOptions } =
    project.projectKind === ts.server.ProjectKind.Configured
      ? core.createParsedCommandLine(ts, ts.sys, project.getProjectName())
      : core.createParsedCommandLineByJson(ts, ts.sys, project.getCurrentDirectory(), {});
  const options = { ...vueOptions, extensions: [".vue"], vitePressExtensions: [], petiteVueExtensions: [] };

  function limits({ ir: { template }, fileName }) {
    const found = [];
    if (withheld.size > 0) {
      const names = [...withheld].sort().join(", ");
      found.push(
        checksOff(`Vue's compiler plugins (${names}) are the project's code, and wait for \`codeintel trust\``),
      );
    }
    if (template?.attrs.src) {
      found.push(checksOff(`the template in ${template.attrs.src} is not checked; move it into the component`));
    } else if (template && template.lang !== "html" && !template.ast) {
      found.push(checksOff(`a template in ${template.lang} is not checked without its plugin in vueCompilerOptions`));
    } else if (template && options.skipTemplateCodegen) {
      found.push(checksOff("vueCompilerOptions sets skipTemplateCodegen, so templates are not checked"));
    }
    if (!installed(ts, "vue", fileName)) {
      found.push(note(`vue is not installed, so the types of ${load("vue/package.json").version} stand in`));
    }
    return found;
  }

  const syntaxError = (offset) => (error) => ({
    code: "vue-syntax",
    message: error.message,
    start: error.loc ? offset + error.loc.start.offset : 0,
    length: error.loc ? error.loc.end.offset - error.loc.start.offset : 0,
  });

  const settings = info.languageServiceHost.getCompilationSettings();
  const plugin = core.createVueLanguagePlugin(ts, settings, options, (id) => id);
  return {
    ...nuxt({ ts, info }),
    plugins: [withLinks(ts, plugin)],
    findings(root) {
      const { template } = root.ir;
      const inTemplate = template?.errors.map(syntaxError(template.startTagEnd)) ?? [];
      const inFile = inTemplate.length > 0 ? [] : (root.vueSfc?.errors.map(syntaxError(0)) ?? []);
      return [...inFile, ...inTemplate, ...repeatedScripts(root), ...limits(root)];
    },
  };
};
