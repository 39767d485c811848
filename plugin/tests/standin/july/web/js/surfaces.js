import { createStore } from "/js/AlpineStore.js";

const EXTENSIONS = "/plugins/code_intelligence/extensions/webui";

const canvas = createStore("rightCanvas", {
  surfaces: [],
  active: "",
  registerSurface(surface) {
    this.surfaces.push(surface);
  },
  isSurfaceVisible(id) {
    return this.active === id;
  },
  isSurfaceRendered(id) {
    return this.active === id;
  },
});

export async function start() {
  (await import(`${EXTENSIONS}/surfaces_register/register-code-intelligence.js`)).default(canvas);
  const panel = `<x-component path="${EXTENSIONS}/right-canvas-panels/code-intelligence-panel.html"></x-component>`;
  document.body.insertAdjacentHTML("beforeend", `<aside id="canvas" style="max-width: 720px">${panel}</aside>`);
}

export async function open(id, payload) {
  // Like the host's, this editor takes Markdown and text alone, and reports success whatever it is given.
  if (id === "editor") {
    if (/\.(md|txt)$/.test(payload.path)) globalThis.opened = `canvas ${payload.path}`;
    return true;
  }
  const surface = canvas.surfaces.find((other) => other.id === id);
  if (!surface) return false;
  canvas.active = id;
  await surface.open(payload);
  return true;
}
