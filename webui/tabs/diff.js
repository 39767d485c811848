// Turns a unified diff into rows to draw.

const TONES = { "+": "good", "-": "bad" };

// Splits two lines around the part in which they differ, widened to whole words.
function markChange(before, after) {
  const [old, now] = [before.start, after.start].map((text) => text.match(/[\p{L}\p{N}_]+|./gsu) ?? []);
  const shorter = Math.min(old.length, now.length);
  let head = 0;
  while (head < shorter && old[head] === now[head]) head++;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  if (head + tail === 0) return;
  for (const [row, words] of [
    [before, old],
    [after, now],
  ]) {
    row.start = words.slice(0, head).join("");
    row.changed = words.slice(head, words.length - tail).join("");
    row.end = words.slice(words.length - tail).join("");
  }
}

function markChanges(rows) {
  for (const run of rows
    .map((row) => row.sign)
    .join("")
    .matchAll(/(-+)(\++)/g)) {
    const size = run[1].length;
    if (size !== run[2].length) continue;
    for (let at = run.index; at < run.index + size; at++) markChange(rows[at], rows[at + size]);
  }
}

export function diffRows(diff) {
  const rows = [];
  let [oldLine, newLine] = [0, 0];
  for (const line of (diff ?? "").split(/\r?\n/)) {
    const hunk = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    if (hunk) {
      [oldLine, newLine] = [Number(hunk[1]), Number(hunk[2])];
      rows.push({ sign: " ", tone: "plain", start: line });
    } else if (rows.length && line.startsWith("\\")) {
      rows.push({ sign: " ", tone: "plain", start: line.slice(2) });
    } else if (rows.length && line) {
      const sign = line[0];
      rows.push({ sign, tone: TONES[sign], number: sign === "-" ? oldLine : newLine, start: line.slice(1) });
      if (sign !== "+") oldLine++;
      if (sign !== "-") newLine++;
    }
  }
  markChanges(rows);
  return rows;
}
