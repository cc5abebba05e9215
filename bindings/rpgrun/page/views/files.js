// The menu of saves and recordings.
import { listFiles, notify, send } from "../server.js";
import { update } from "../store.js";
import { fieldsOf } from "./fields.js";
import { closeMenuOf, dropdown, fieldOf, view } from "./kit.js";

/** @import {Clash, Permissions, StoredFile} from "../types.js" */

const RECORDING = ".rpgrec";
/** @type {Record<string, string>} */
const DONE = { save: "Wrote", record: "Wrote", load: "Loaded", replay: "Playing" };

/**
 * The menu stays open after an error, and to ask whether a file may be replaced.
 * @param {Element} control
 * @param {string} command
 * @param {{file: string, replaces?: string}} members
 */
async function useFile(control, command, members) {
  const menu = control.closest("details");
  const answer = await send(command, members);
  update({ clash: answer?.existing ? { command, file: answer.existing } : null });
  if (answer?.existing) listFiles();
  if (!answer?.name) return;
  closeMenuOf(menu);
  notify(`${DONE[command]} ${answer.name}`, false);
}

/** @param {StoredFile} file */
function describeFile({ tick, written }) {
  const date = new Date(1000 * written).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return `${tick === null ? "unreadable" : `tick ${tick}`} · ${date}`;
}

/** @param {Clash} clash */
function question({ command, file }) {
  const replace = (/** @type {Event} */ event) =>
    useFile(fieldOf(event), command, { file: file.name, replaces: file.stamp });
  return m("#clash.row[role=alert]", [
    m("span.grow", `${file.name} exists: ${describeFile(file)}`),
    m("button", { onclick: replace }, "Replace"),
    m("button", { onclick: () => update({ clash: null }) }, "Keep it"),
  ]);
}

/**
 * Enter presses the first button, and so writes a save unless the name is a recording's.
 * @param {SubmitEvent} event
 */
function write(event) {
  event.preventDefault();
  const element = /** @type {HTMLFormElement} */ (event.target);
  const { file } = fieldsOf(element);
  const isEntered = document.activeElement instanceof HTMLInputElement;
  const pressed = /** @type {HTMLButtonElement} */ (event.submitter).value;
  useFile(element, isEntered && file.trim().endsWith(RECORDING) ? "record" : pressed, { file });
}

export const Files = view((/** @type {{files: StoredFile[], clash: Clash | null, may: Permissions}} */ parts) => {
  const { files, clash, may } = parts;
  const row = (/** @type {StoredFile} */ file) => {
    const [command, action] = file.name.endsWith(RECORDING) ? ["replay", "Replay"] : ["load", "Load"];
    const onclick = (/** @type {Event} */ event) => useFile(fieldOf(event), command, { file: file.name });
    return m("li.row", { key: file.name }, [
      m("span.grow", file.name),
      m("span.faint", describeFile(file)),
      m("button", { onclick, disabled: command === "load" && !may.load }, action),
    ]);
  };
  const onopen = () => {
    update({ clash: null });
    listFiles();
  };
  return dropdown("files", "Saves and recordings", onopen, [
    m("form", { onsubmit: write }, [
      m("input.grow[type=text][name=file][aria-label=File name][autocomplete=off]", { defaultValue: "session" }),
      m("button[value=save]", "Write save"),
      m("button[value=record]", "Write recording"),
    ]),
    clash && question(clash),
    m("p.faint", "A recording holds all that led to this tick."),
    m("ul", files.map(row)),
  ]);
});
