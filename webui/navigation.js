// Opens the panel and files: on the canvas where the host has one, else in a modal.

export const SURFACE_ID = "code-intelligence";
export const PANEL_PATH = "/plugins/code_intelligence/webui/main.html";

async function openSurface(id, payload) {
  if (!globalThis.Alpine?.store("rightCanvas")) return false;
  try {
    const surfaces = await import("/js/surfaces.js");
    return (await surfaces.open(id, payload)) !== false;
  } catch {
    return false;
  }
}

export async function openPanel(tab) {
  const { store } = await import("./store.js");
  if (tab) store.select(tab);
  if (!(await openSurface(SURFACE_ID, {})) && !store.isOpen) globalThis.openModal(PANEL_PATH);
}

export async function openFile(path, ctxid) {
  if (await openSurface("editor", { path, ctxid })) return;
  const { store } = await import("/components/modals/file-editor/file-editor-store.js");
  await store.openFile({ path, name: path.split("/").pop() });
}

export async function openSettings(project, profile) {
  const { store } = await import("/components/plugins/plugin-settings-store.js");
  await store.openConfig("code_intelligence", project ?? "", project ? profile : "");
}
