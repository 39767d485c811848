import { PANEL_PATH, SURFACE_ID } from "/plugins/code_intelligence/webui/navigation.js";

export default function register(canvas) {
  // The panel starts and stops its own polling as it is shown and hidden.
  const nothing = () => {};
  canvas.registerSurface({
    id: SURFACE_ID,
    title: "Code Intelligence",
    icon: "code_blocks",
    order: 55,
    modalPath: PANEL_PATH,
    open: nothing,
    close: nothing,
  });
}
