// Like the host, this renders a message as HTML.
const show = (message) => document.getElementById("toasts").insertAdjacentHTML("beforeend", `<p>${message}</p>`);

export { show as toastFrontendError, show as toastFrontendSuccess };
