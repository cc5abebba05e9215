// The page's keys, and what closes its menus.
import { send } from "./server.js";
import { currentState, update } from "./store.js";
import { togglePlay } from "./views/toolbar.js";

/** Whether the focus came by Tab. A control that was only clicked does not keep Space for itself. */
let isTabbing = false;

/** @param {EventTarget | null} [spared] A menu stays open if it holds this. */
function closeMenus(spared) {
  for (const menu of document.querySelectorAll("details.dropdown[open]")) {
    if (!(spared instanceof Node && menu.contains(spared))) menu.removeAttribute("open");
  }
}

/**
 * A value's own field takes keys only once something has been typed into it.
 * @param {EventTarget | null} target
 */
function isTyping(target) {
  const isField = target instanceof HTMLInputElement && ["text", "search"].includes(target.type);
  return isField && (!target.matches(".value input") || "editing" in target.dataset);
}

/**
 * A control that shows the world's value has its own way to go back to it.
 * @param {EventTarget | null} target
 */
function escape(target) {
  if (target instanceof HTMLInputElement && isTyping(target) && !target.matches(".value input")) {
    target.value = target.type === "search" ? "" : (target.dataset.before ?? "");
    target.dispatchEvent(new Event("input", { bubbles: true }));
  }
  closeMenus();
  update({ notice: null, clash: null });
}

/** @param {KeyboardEvent} event */
function actionOfKey({ key, ctrlKey, metaKey, shiftKey, repeat, target }) {
  if (key === "Escape") return () => escape(target);
  if (isTyping(target)) return null;
  if (ctrlKey || metaKey) {
    if (key.toLowerCase() === "z") return () => send(shiftKey ? "redo" : "undo");
    return key.toLowerCase() === "y" ? () => send("redo") : null;
  }
  const isIn = (/** @type {string} */ controls) => target instanceof Element && target.matches(controls);
  if (key === " " && !(isTabbing && isIn("button, select, summary, [type=checkbox]"))) {
    return () => repeat || togglePlay(currentState().status);
  }
  return key === "." && !isIn("[type=text]") ? () => send("step") : null;
}

export function listenToKeys() {
  addEventListener("keydown", (event) => {
    isTabbing ||= event.key === "Tab";
    const action = actionOfKey(event);
    if (action) event.preventDefault();
    action?.();
  });
  // Firefox presses a button when Space is let go.
  addEventListener("keyup", (event) => event.key === " " && actionOfKey(event) && event.preventDefault());
  addEventListener("pointerdown", ({ target }) => {
    isTabbing = false;
    closeMenus(target);
  });
  addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLInputElement) target.dataset.before = target.value;
  });
}
