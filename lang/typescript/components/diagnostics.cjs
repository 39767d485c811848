// The diagnostics of components: TypeScript's at their places in the source, and each framework's own.

const path = require("node:path");
const { convertedOf, override } = require("./common.cjs");

/**
 * @typedef {object} Finding
 * @property {string} message
 * @property {number | string} code
 * @property {number} [start]
 * @property {number} [length]
 * @property {boolean} [isWarning]
 */

// review.go turns findings with these codes into notes.
/** @type {(message: string) => Finding} */
const note = (message) => ({ code: "codeintel-note", message });
/** @type {(message: string) => Finding} */
const checksOff = (message) => ({ code: "codeintel-checks-off", message });

const CANNOT_FIND_MODULE = 2307;

function withDiagnostics({ ts, language, generated, readers }, service) {
  const readerOf = (fileName) => readers.find(({ name }) => fileName.endsWith(`.${name}`));

  /** @type {(file: object, finding: Finding) => object} */
  const diagnostic = (file, { message, code, start = 0, length = 0, isWarning }) => ({
    file,
    start,
    length,
    code,
    messageText: message,
    category: isWarning ? ts.DiagnosticCategory.Warning : ts.DiagnosticCategory.Error,
  });

  /** A declaration for all components, as of "*.vue", would hide the import of one that is not there. */
  function lostImports(file, known) {
    const program = generated.getProgram();
    const isLost = (literal) => {
      const { text } = literal;
      const mayBeBundlersAlias = !text.startsWith(".") && !text.startsWith("$lib/");
      if (!readerOf(text) || mayBeBundlersAlias || literal.pos < 0) return false;
      const isResolved = program.getResolvedModuleFromModuleSpecifier(literal, file)?.resolvedModule;
      return !isResolved && !known.some((d) => d.start === literal.getStart(file));
    };
    return file.imports.filter(isLost).map((literal) =>
      diagnostic(file, {
        code: CANNOT_FIND_MODULE,
        message: `Cannot find module '${literal.text}' or its corresponding type declarations.`,
        start: literal.getStart(file),
        length: literal.getWidth(file),
      }),
    );
  }

  /** The code follows a blank copy of the source, so an offset of the source is on its line there too. */
  function inSource(fileName, found) {
    const { source, root } = convertedOf(language, fileName);
    if (!root) return found;
    return found.flatMap((d) => {
      const inCode = { ...d, start: d.start - source.length };
      const span = root.conversion?.place ? root.conversion.place(inCode, { file: d.file, generated }) : mapped(inCode);
      return span ? [{ ...d, ...span, relatedInformation: undefined }] : [];
    });

    function mapped({ start, length, code }) {
      const script = language.scripts.get(fileName);
      const service = script.generated.languagePlugin.typescript.getServiceScript(root);
      const reports = ({ verification }) => verification?.shouldReport?.("undefined", String(code)) ?? verification;
      const [range] = language.maps.get(service.code, script).toSourceRange(start, start + length, true, reports);
      return range && { start: range[0], length: range[1] - range[0] };
    }
  }

  /** The parser stumbles only after an expression that ends too early, in code that has no place in the source. */
  function syntaxErrors(fileName) {
    const found = inSource(fileName, generated.getSyntacticDiagnostics(fileName));
    const { source, root } = convertedOf(language, fileName);
    const [first] = generated.getProgram().getSourceFile(fileName).parseDiagnostics;
    if (found.length > 0 || !first || !root || root.conversion) return found;
    const { code } = language.scripts.get(fileName).generated.languagePlugin.typescript.getServiceScript(root);
    let last = { generated: -1, start: 0 };
    for (const { generatedOffsets, sourceOffsets, lengths } of code.mappings) {
      generatedOffsets.forEach((generated, i) => {
        const isNearer = last.generated < generated && generated <= first.start - source.length;
        if (isNearer) last = { generated, start: sourceOffsets[i] + lengths[i] };
      });
    }
    return [{ ...first, start: last.start, length: 0, relatedInformation: undefined }];
  }

  /** @type {(file: object) => Finding[]} */
  function howChecked(file) {
    const isPlain = file.scriptKind === ts.ScriptKind.JS || file.scriptKind === ts.ScriptKind.JSX;
    if (isPlain && !ts.isCheckJsEnabledForFile(file, generated.getProgram().getCompilerOptions())) {
      return [note("JavaScript is checked for syntax only; `// @ts-check` or checkJs adds types")];
    }
    if (file.checkJsDirective?.enabled === false) {
      return [checksOff("`// @ts-nocheck` at the top leaves only syntax checked; remove it to have types checked")];
    }
    return [];
  }

  return override(service, {
    getSyntacticDiagnostics: syntaxErrors,
    getSemanticDiagnostics(fileName) {
      const found = generated.getSemanticDiagnostics(fileName).filter((d) => d.file);
      const file = generated.getProgram().getSourceFile(fileName);
      const { root } = convertedOf(language, fileName);
      const reader = root && readerOf(path.basename(fileName));
      const own = reader ? [...reader.findings(root), ...howChecked(file)] : [];
      return [...inSource(fileName, [...found, ...lostImports(file, found)]), ...own.map((f) => diagnostic(file, f))];
    },
  });
}

module.exports = { checksOff, note, withDiagnostics };
