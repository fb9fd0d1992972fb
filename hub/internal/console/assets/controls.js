// The buttons that change nothing on the hub.
import { all, byId, on } from "./dom.js";

on("click", "[data-open]", (button) => /** @type {HTMLDialogElement} */ (byId(button.dataset.open ?? "")).showModal());
on("click", "[data-close]", (button) => button.closest("dialog")?.close(button.dataset.close));

// A code or a token does not stay in the page.
document.addEventListener(
  "close",
  ({ target }) => {
    for (const slot of all(/** @type {Element} */ (target), "[data-field]")) slot.textContent = "";
    for (const button of all(/** @type {Element} */ (target), "[data-copy]")) button.textContent = "Copy";
  },
  true,
);

on("click", "[data-copy]", async (button) => {
  const text = /** @type {Element} */ (button.previousElementSibling);
  getSelection()?.selectAllChildren(text); // Over plain HTTP to another machine, there is no clipboard to write to.
  await navigator.clipboard?.writeText(text.textContent ?? "").then(() => button.replaceChildren("Copied"));
});

on("click", "[data-fill]", (button) => {
  const form = /** @type {HTMLFormElement} */ (button.closest("form"));
  for (const [name, value] of Object.entries(JSON.parse(button.dataset.fill ?? "{}"))) form[name].value = value;
  form.toggleAttribute("data-edited", true);
  form.model.focus();
});

// Lines that must outlast a block go to a field outside it when the block is turned off.
on("input", "[data-block]:not(:checked)", (box) => {
  const form = /** @type {HTMLFormElement} */ (box.closest("form"));
  for (const from of /** @type {HTMLTextAreaElement[]} */ (all(form, "[data-moves-to]"))) {
    const to = form[from.dataset.movesTo ?? ""];
    to.value = `${to.value.trim()}\n${from.value}`.trim();
    from.value = "";
  }
});

const showTheme = () => document.documentElement.setAttribute("data-theme", localStorage.getItem("theme") ?? "");
on("click", "button[data-theme]", (button) => {
  localStorage.setItem("theme", button.dataset.theme ?? "");
  showTheme();
});
addEventListener("storage", showTheme);
showTheme();
