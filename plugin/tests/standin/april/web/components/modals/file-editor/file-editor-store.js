export const store = {
  openFile({ path }) {
    globalThis.opened = `modal ${path}`;
  },
};
