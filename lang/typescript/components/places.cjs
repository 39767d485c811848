// Definitions, references and renames, as places that hold the name in a file that a person wrote.

const path = require("node:path");
const { convertedOf, override } = require("./common.cjs");

/** @typedef {import("typescript").LanguageService} Service */

/**
 * Whether the name at an offset of generated code is that of a property which is given a value.
 * @type {(ts: typeof import("typescript"), file: import("typescript").SourceFile, offset: number) => boolean}
 */
function isKey(ts, file, offset) {
  const token = ts.getTouchingPropertyName(file, offset);
  const { parent } = token;
  return (
    parent !== undefined && (ts.isPropertyAssignment(parent) || ts.isJsxAttribute(parent)) && parent.name === token
  );
}

/**
 * Says of each renamed place, while it is still one of generated code, whether it is a key.
 * @type {(ts: typeof import("typescript"), service: Service) => Service}
 */
exports.markKeys = (ts, service) =>
  override(service, {
    findRenameLocations: (...args) =>
      service.findRenameLocations(...args)?.map((place) => ({
        ...place,
        isKey: isKey(ts, service.getProgram().getSourceFile(place.fileName), place.textSpan.start),
      })),
  });

/** @type {(host: object, service: Service) => Service} */
exports.withPlaces = ({ ts, language, generated, readers }, service) => {
  /** Markup can write one word for a key and its value. */
  function isShorthand({ fileName, textSpan }) {
    const script = language.scripts.get(fileName);
    const { code } = script.generated.languagePlugin.typescript.getServiceScript(script.generated.root);
    const file = generated.getProgram().getSourceFile(fileName);
    const places = language.maps.get(code, script).toGeneratedLocation(textSpan.start, (data) => data.navigation);
    return [...places].some(([offset, mapping]) => {
      const at = script.snapshot.getLength() + offset;
      const token = ts.getTouchingPropertyName(file, at);
      const isValue = ts.isIdentifier(token) && token.getStart(file) === at && !isKey(ts, file, at);
      return isValue && mapping.sourceOffsets[0] === textSpan.start;
    });
  }

  /** The key of a shorthand is renamed as in a script, to "new: old". The client puts that into markup's words. */
  function withValueKept(place) {
    const { source } = convertedOf(language, place.fileName);
    if (!source || !place.isKey || !isShorthand(place)) return place;
    const { start, length } = place.textSpan;
    const name = source.slice(start, start + length).replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
    return { ...place, suffixText: `: ${name}` };
  }

  /** The value of a store is spelt with a sigil, which is no part of its name. */
  function withoutSigil(place) {
    const { source, root } = convertedOf(language, place.fileName);
    const { start, length } = place.textSpan;
    if (!root?.conversion?.stores?.has(source.slice(start, start + length))) return place;
    if (place.prefixText) return { ...place, prefixText: `${place.prefixText}$` };
    return { ...place, textSpan: { start: start + 1, length: length - 1 } };
  }

  const isAdded = (place) => readers.some((reader) => reader.isMadeUp?.(place));

  function inSources(places) {
    const seen = new Set();
    return places
      ?.filter((place) => !isAdded(place))
      .map((place) => readers.reduce((moved, reader) => reader.original?.(moved) ?? moved, withoutSigil(place)))
      .filter(({ fileName, textSpan }) => {
        const key = `${fileName}:${textSpan.start}`;
        return !seen.has(key) && seen.add(key);
      });
  }

  /** Volar gives the top of a component for what only its generated code declares. That is right for the component. */
  function declared(definitions) {
    const memberKinds = [ts.ScriptElementKind.memberVariableElement, ts.ScriptElementKind.memberFunctionElement];
    const isMadeUp = ({ textSpan, kind, name }) =>
      textSpan.start + textSpan.length === 0 && memberKinds.includes(kind) && name !== "default";
    const isHelper = ({ fileName }) => readers.some(({ folder }) => path.dirname(fileName) === `${folder}/types`);
    return inSources(definitions?.filter((definition) => !isMadeUp(definition) && !isHelper(definition)));
  }

  /** The framework writes such a file anew, and its text here may not be that on disk. */
  const isGenerated = (fileName) => readers.some((reader) => reader.isGenerated?.(fileName));

  /** A name that a reader has listed is an alias, and can only be renamed with what it stands for. */
  function renamed(fileName, start, ...options) {
    const places = service.findRenameLocations(fileName, start, ...options);
    if (!places?.some(isAdded)) return places;
    const atOrigin = (declared(service.getDefinitionAtPosition(fileName, start)) ?? []).flatMap(
      (origin) => service.findRenameLocations(origin.fileName, origin.textSpan.start, ...options) ?? [],
    );
    return [...atOrigin, ...places];
  }

  return override(service, {
    getEditsForFileRename: (...args) =>
      service.getEditsForFileRename(...args).filter((edit) => !isGenerated(edit.fileName)),
    findRenameLocations: (...args) => inSources(renamed(...args)?.map(withValueKept)),
    findReferences: (...args) =>
      service.findReferences(...args)?.map((symbol) => ({ ...symbol, references: inSources(symbol.references) })),
    getImplementationAtPosition: (...args) => inSources(service.getImplementationAtPosition(...args)),
    getNavigateToItems: (...args) => inSources(service.getNavigateToItems(...args)),
    getDefinitionAtPosition: (...args) => declared(service.getDefinitionAtPosition(...args)),
    getDefinitionAndBoundSpan(fileName, start) {
      const found = service.getDefinitionAndBoundSpan(fileName, start);
      if (found) return { ...found, definitions: declared(found.definitions) };
      // An attribute is a string in the code, whose quotes have no place in the source.
      const definitions = declared(service.getDefinitionAtPosition(fileName, start));
      return definitions?.length ? { textSpan: { start, length: 0 }, definitions } : undefined;
    },
  });
};
