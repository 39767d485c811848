// Finds the traced functions in the scripts that Node compiles, through their source maps if they have any.
const { readFileSync, realpathSync } = require("node:fs");
const { SourceMap } = require("node:module");
const { dirname, isAbsolute, resolve } = require("node:path");
const { fileURLToPath } = require("node:url");

const settings = require("./settings.json");

function pathOf(name, folder = "/") {
  const path = name.startsWith("file:") ? fileURLToPath(name) : resolve(folder, name);
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

// A script's file, or nothing if that is not the project's. One that a loader made up has only its map to go by.
function fileOf({ url }) {
  if (url.startsWith("data:")) {
    return "/";
  }
  return /^(file:|\/)/.test(url) && !url.includes("/node_modules/") ? pathOf(url.replace(/\?[^/]*$/, "")) : undefined;
}

function readMap(url, folder) {
  if (url.startsWith("data:")) {
    const data = url.slice(url.indexOf(",") + 1);
    const text = /^[^,]*;base64,/.test(url) ? Buffer.from(data, "base64").toString() : decodeURIComponent(data);
    return [JSON.parse(text), folder];
  }
  const path = pathOf(url, folder);
  return [JSON.parse(readFileSync(path, "utf8")), dirname(path)];
}

// Gives a function from a place in the script to one in its source, or nothing for a script without a map.
function mapperOf(script, path) {
  let payload, folder;
  try {
    [payload, folder] = readMap(script.sourceMapURL, dirname(path));
  } catch {
    return undefined;
  }
  const sourceRoot = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, "/") : "";
  const sources = (payload.sources ?? []).map((name) =>
    pathOf(isAbsolute(name) || name.startsWith("file:") ? name : sourceRoot + name, folder),
  );
  const map = new SourceMap({ ...payload, sourceRoot: "", sources });
  const original = ({ lineNumber, columnNumber }) => {
    const line = lineNumber - script.startLine;
    const entry = map.findEntry(line, columnNumber - (line === 0 ? script.startColumn : 0));
    return entry.generatedLine === line ? { path: entry.originalSource, line: entry.originalLine + 1 } : {};
  };
  return { sources, original };
}

// Tells where a script's code comes from. It gives nothing unless that includes a traced function's file.
function originOf(script) {
  const path = fileOf(script);
  if (!path) {
    return undefined;
  }
  const isTraced = (source) => settings.functions.some((traced) => traced.Path === source);
  const mapper = script.sourceMapURL ? mapperOf(script, path) : undefined;
  if (mapper?.sources.some(isTraced)) {
    return mapper.original;
  }
  return isTraced(path) ? ({ lineNumber }) => ({ path, line: lineNumber + 1 }) : undefined;
}

// The innermost traced function around a place in the source.
function tracedAt({ path, line }) {
  const around = settings.functions.filter((f) => f.Path === path && f.Line <= line && line <= f.EndLine);
  return around.sort((a, b) => b.Line - a.Line)[0];
}

// A caller's place, if that is in the project's own code.
function placeOf(script, location) {
  script.path ??= fileOf(script) ?? "";
  if (!script.path) {
    return "";
  }
  script.mapper ??= (script.sourceMapURL && mapperOf(script, script.path)) || false;
  const { path, line } = script.mapper
    ? script.mapper.original(location)
    : { path: script.path, line: location.lineNumber + 1 };
  return path?.startsWith(`${settings.root}/`) ? `${path}:${line}` : "";
}

module.exports = { originOf, placeOf, settings, tracedAt };
