// Splits a server's hover text into blocks to draw. It is a project's own words, so it yields text
// alone: the host's renderer would take a docstring's HTML for markup and load its images.

const FENCED = /^ {0,3}(`{3,}|~{3,}).*\n([\s\S]*?)(?:^ {0,3}\1[`~]*[ \t]*$|(?![\s\S]))/gm;
const RULE = /^ {0,3}([-*_])( *\1){2,} *$/gm;
const INLINE =
  /\\([!-/:-@[-`{-~])|(`+)(.+?)\2|\*\*(\S.*?)\*\*|(?<![\w*])([*_])(\S.*?)\5(?![\w*])|!?\[([^\]]*)\]\([^)]*\)/g;
const ENTITIES = { nbsp: " ", lt: "<", gt: ">", amp: "&", quot: '"' };

const decoded = (text) => text.replace(/&(nbsp|lt|gt|amp|quot);/g, (_, name) => ENTITIES[name]);

function spans(text, style = "") {
  const found = [];
  let reached = 0;
  for (const match of text.matchAll(INLINE)) {
    const [whole, escaped, , code, strong, , stressed, label] = match;
    found.push({ style, text: decoded(text.slice(reached, match.index)) });
    if (code) found.push({ style: "code", text: code });
    else if (escaped) found.push({ style, text: escaped });
    else found.push(...spans(strong ?? stressed ?? label, strong ? "strong" : stressed ? "stressed" : style));
    reached = match.index + whole.length;
  }
  return [...found, { style, text: decoded(text.slice(reached)) }].filter((span) => span.text);
}

const paragraphs = (text) =>
  text
    .replace(RULE, "")
    .replace(/^#{1,6} +(.+)$/gm, "**$1**")
    .split(/\n\s*\n/)
    .filter((part) => part.trim())
    .map((part) => ({ spans: spans(part.trim()) }));

// Each block has `code`, or `spans` with a `style` and a `text`.
export function blocks(markdown) {
  const text = markdown.replace(/\r\n?/g, "\n");
  const found = [];
  let reached = 0;
  for (const match of text.matchAll(FENCED)) {
    found.push(...paragraphs(text.slice(reached, match.index)), { code: match[2].trimEnd() });
    reached = match.index + match[0].length;
  }
  return [...found, ...paragraphs(text.slice(reached))];
}
