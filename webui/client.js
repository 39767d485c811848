// Calls the plugin's API and shows outcomes. Every text that passes here is data, never markup.

import { toastFrontendError, toastFrontendSuccess } from "/components/notifications/notification-store.js";
import { callJsonApi } from "/js/api.js";

export function send(body) {
  return callJsonApi("plugins/code_intelligence/command", body).catch(() => ({
    ok: false,
    code: "unreachable",
    error: "Agent Zero did not answer. Check that it is running and that the plugin is installed.",
  }));
}

// The host renders a toast's message as HTML.
export function toast(message, succeeded = true) {
  const holder = document.createElement("span");
  holder.textContent = message;
  (succeeded ? toastFrontendSuccess : toastFrontendError)(holder.innerHTML, "Code Intelligence");
}

export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

// A reason may open with a path or a name, which must keep its case.
const OPENING_WORD = /^(an|the|this|that|there|these|it|its|no|not|nothing|give|ask|all|only|more|some)(?= )/;

// The sidecar's reasons are written to follow other text.
export function sentence(text) {
  const trimmed = String(text ?? "").trim();
  const opened = trimmed.replace(OPENING_WORD, (word) => word[0].toUpperCase() + word.slice(1));
  return /[\w)]$/.test(opened) ? `${opened}.` : opened;
}
