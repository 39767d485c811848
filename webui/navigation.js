// Opens the panel, on the canvas where the host has one, and the host's own dialogs.

export const SURFACE_ID = "code-intelligence";
export const PANEL_PATH = "/plugins/code_intelligence/webui/main.html";

async function openOnCanvas() {
  if (!globalThis.Alpine?.store("rightCanvas")) return false;
  try {
    const surfaces = await import("/js/surfaces.js");
    return (await surfaces.open(SURFACE_ID, {})) !== false;
  } catch {
    return false;
  }
}

export async function openPanel(tab) {
  const { store } = await import("./store.js");
  if (tab) store.select(tab);
  if (store.isOpen) store.poll();
  // An open modal covers the canvas.
  const topModal = [...document.querySelectorAll(".modal")].findLast((modal) => modal.checkVisibility());
  if (topModal?.querySelector(".ci-panel")) return;
  if (topModal || !(await openOnCanvas())) globalThis.openModal(PANEL_PATH);
}

const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));

// The canvas has an editor too, but for Markdown and plain text alone.
export async function openEditor(path, line) {
  const { store } = await import("/components/modals/file-editor/file-editor-store.js");
  await store.openFile({ path, name: path.split("/").pop() });
  // The host fills its editor two frames from now. Filling it before that would have it drop what was typed.
  await nextFrame();
  await nextFrame();
  // If the file arrives before the dialog's own markup, the host leaves the editor blank for good.
  do await nextFrame();
  while (store.editTarget && !store.editError && !document.getElementById("file-editor-container"));
  if (store.editTarget && !store.editError && !store.editor) store.initEditor();
  store.editor?.gotoLine(line ?? 1);
}

export async function openSettings(project, profile) {
  const { store } = await import("/components/plugins/plugin-settings-store.js");
  await store.openConfig("code_intelligence", project ?? "", project ? profile : "");
}
