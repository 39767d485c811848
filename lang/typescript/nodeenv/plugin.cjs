// A tsserver plugin: imports of a checkout's own packages lead to their source,
// built or not, so that references and renames cross packages. packages.json,
// beside this file, says where each entry's source is.

const path = require("node:path");

/** @typedef {{dir: string, entries: Record<string, string>, users: string[] | null}} Package */

/**
 * A server on a copy of the checkout is to be led to the copy's sources.
 * @param {unknown} value
 */
function inShadow(value) {
  const { CODEINTEL_SHADOW: copy, CODEINTEL_SHADOW_OF: real } = process.env;
  const isInside = typeof value === "string" && real && `${value}/`.startsWith(`${real}/`);
  return isInside ? copy + value.slice(real.length) : value;
}

/** @type {Record<string, Package>} */
const packages = JSON.parse(JSON.stringify(require("./packages.json")), (_, value) => inShadow(value));
const EXTENSIONS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];

/** @type {(dir: string, file: string) => boolean} */
const under = (dir, file) => file.startsWith(`${dir}/`);

module.exports = ({ typescript: ts }) => {
  /** @type {(owner: Package, subpath: string) => string | undefined} */
  function sourceOf(owner, subpath) {
    if (Object.hasOwn(owner.entries, subpath)) return owner.entries[subpath];
    for (const [pattern, stem] of Object.entries(owner.entries)) {
      const [head, tail] = pattern.split("*");
      if (tail === undefined || !subpath.startsWith(head) || !subpath.endsWith(tail)) continue;
      const middle = subpath.slice(head.length, subpath.length - tail.length);
      const base = stem.split("*").join(middle);
      const candidates = [base, `${base}/index`].flatMap((file) => EXTENSIONS.map((extension) => file + extension));
      const found = candidates.find(ts.sys.fileExists);
      if (found) return found;
    }
    return undefined;
  }

  /**
   * A published copy is another package. A link to another checkout's, as a
   * worktree inherits from the folder above, is not ours either, but means ours.
   * @type {(name: string, importer: string) => boolean}
   */
  function meansOurs(name, importer) {
    for (let dir = path.dirname(importer); dir !== "/"; dir = path.dirname(dir)) {
      const installed = path.join(dir, "node_modules", name);
      if (ts.sys.directoryExists(installed)) return !ts.sys.realpath(installed).includes("/node_modules/");
    }
    return [packages[name].dir, ...(packages[name].users ?? [])].some((dir) => under(dir, importer));
  }

  /** @type {(specifier: string, importer: string, found?: {resolvedFileName: string, isExternalLibraryImport?: boolean}) => string | undefined} */
  function redirect(specifier, importer, found) {
    const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
    if (!Object.hasOwn(packages, name) || importer.includes("/node_modules/")) return undefined;
    const file = found?.resolvedFileName ?? "";
    const isOwnSource = under(packages[name].dir, file) && /(?<!\.d)\.[mc]?tsx?$/.test(file);
    if (isOwnSource || !meansOurs(name, importer)) return undefined;
    return sourceOf(packages[name], `.${specifier.slice(name.length)}`);
  }

  /** @type {Map<string, object | undefined>} */
  const optionsByConfig = new Map();

  /**
   * Source that we brought into another project still needs its own path aliases.
   * @type {(importer: string) => object | undefined}
   */
  function ownOptions(importer) {
    const config = ts.findConfigFile(path.dirname(importer), ts.sys.fileExists);
    if (config && !optionsByConfig.has(config)) {
      const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
      optionsByConfig.set(config, ts.getParsedCommandLineOfConfigFile(config, {}, host)?.options);
    }
    return optionsByConfig.get(config);
  }

  return {
    create({ languageService, languageServiceHost: host, project }) {
      const resolve = host.resolveModuleNameLiterals.bind(host);
      host.resolveModuleNameLiterals = (literals, importer, ...rest) =>
        resolve(literals, importer, ...rest).map((result, i) => {
          const source = redirect(literals[i].text, importer, result.resolvedModule);
          if (source) {
            // As a library it need not lie under the importer's rootDir.
            const resolvedModule = {
              resolvedFileName: source,
              extension: ts.extensionFromPath(source),
              isExternalLibraryImport: true,
            };
            return { ...result, resolvedModule };
          }
          const isGuest =
            !project.isRoot(project.projectService.getScriptInfo(importer) ?? {}) &&
            !importer.includes("/node_modules/");
          const options = !result.resolvedModule && isGuest && ownOptions(importer);
          const own = options && ts.resolveModuleName(literals[i].text, importer, options, ts.sys).resolvedModule;
          return own ? { ...result, resolvedModule: { ...own, isExternalLibraryImport: true } } : result;
        });
      return languageService;
    },
  };
};
