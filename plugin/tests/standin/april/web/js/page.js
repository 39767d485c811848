// The host's page in small: Alpine, <x-component>, modals, and the canvas where this mode has one.

async function include(element, path) {
  const page = new DOMParser().parseFromString(await (await fetch(path)).text(), "text/html");
  await Promise.all([...page.querySelectorAll("script[src]")].map((script) => import(script.getAttribute("src"))));
  element.append(...page.body.childNodes);
}

function includeAll(root) {
  const found = root.matches("x-component") ? [root] : root.querySelectorAll("x-component");
  for (const element of found) {
    if (!element.included) include(element, element.getAttribute("path"));
    element.included = true;
  }
}

globalThis.chat = new URLSearchParams(location.search).get("chat");
globalThis.getContext = () => globalThis.chat;
globalThis.closeModal = () => [...document.querySelectorAll(".modal")].pop().remove();
globalThis.openModal = (path) => {
  const modal = Object.assign(document.createElement("div"), { className: "modal" });
  document.body.append(modal);
  include(modal, path);
};

document.addEventListener("alpine:init", () => {
  Alpine.directive("destroy", (_, { expression }, { cleanup, evaluateLater }) => {
    const run = evaluateLater(expression);
    cleanup(() => run());
  });
});
await import("/alpine.js");

new MutationObserver((changes) => {
  for (const node of changes.flatMap((change) => [...change.addedNodes])) if (node instanceof Element) includeAll(node);
}).observe(document.body, { childList: true, subtree: true });

await import("/js/surfaces.js").then(
  (surfaces) => surfaces.start(),
  () => {},
);
includeAll(document.body);
