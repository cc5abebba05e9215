// The toolbar: playing, undo, saves and recordings.
import { listFiles, notify, send } from "../server.js";
import { update } from "../store.js";
import { fieldOf, view } from "./kit.js";

/** @import {Status} from "../types.js" */

const SAVE = ".save.json";
const RECORDING = ".rpgrec";

/** @param {Status} status */
export function togglePlay(status) {
  return send(status.isPlaying ? "pause" : "play");
}

/**
 * @param {Event} event
 * @param {string} command
 * @param {string} file
 * @param {string} done
 */
async function useFile(event, command, file, done) {
  fieldOf(event).closest("details")?.removeAttribute("open");
  if (await send(command, { file })) notify(`${done} ${file}`, false);
}

const Files = view((/** @type {{files: string[], fileName: string}} */ { files, fileName }) => {
  const writer = (/** @type {string} */ command, /** @type {string} */ noun, /** @type {string} */ ending) =>
    m(
      "button",
      { onclick: (/** @type {Event} */ event) => useFile(event, command, fileName + ending, "Wrote") },
      `${files.includes(fileName + ending) ? "Replace" : "Write"} ${noun}`,
    );
  const reader = (/** @type {string} */ file) => {
    const [command, action, done] = file.endsWith(SAVE) ? ["load", "Load", "Loaded"] : ["replay", "Replay", "Playing"];
    const onclick = (/** @type {Event} */ event) => useFile(event, command, file, done);
    return m("li", { key: file }, [m("span.grow", file), m("button", { onclick }, action)]);
  };
  return m("details.files", [
    m("summary", { onclick: listFiles }, "Saves and recordings"),
    m(".menu", [
      m(".row", [
        m("input.grow[type=text][aria-label=File name]", {
          defaultValue: fileName,
          oninput: (/** @type {Event} */ event) => update({ fileName: fieldOf(event).value }),
        }),
        writer("save", "save", SAVE),
        writer("record", "recording", RECORDING),
      ]),
      m("p.faint", "Files go beside the script. A recording holds all that led to this tick."),
      m("ul", files.map(reader)),
    ]),
  ]);
});

/** @param {Status} status */
function describeMode({ replayTicks, canTick, outcome }) {
  if (replayTicks !== null) return canTick ? `Replaying ${replayTicks} ticks` : "The replay has ended";
  return canTick ? null : `Stopped${outcome ? `: ${outcome}` : ""}`;
}

/**
 * @param {string} action
 * @param {string | null} label
 * @param {string} keys
 */
function historyButton(action, label, keys) {
  const title = `${label ? `${action}: ${label}` : action} (${keys})`;
  return m("button", { disabled: label === null, title, onclick: () => send(action.toLowerCase()) }, action);
}

export const Toolbar = view(
  (/** @type {{status: Status, script: string, files: string[], fileName: string}} */ parts) => {
    const { status, script, files, fileName } = parts;
    const mode = describeMode(status);
    const disabled = !status.canTick;
    return m("header", [
      m("h1", ["rpgrun ", m("span.faint", script)]),
      m("button.primary", { disabled, title: "Space", onclick: () => togglePlay(status) }, [
        status.isPlaying ? "Pause" : "Play",
      ]),
      m("button", { disabled, title: "One tick (.)", onclick: () => send("step") }, "Step"),
      m("span.clock", [`${(status.tick / status.tickRate).toFixed(2)} s · tick `, m("span#tick", status.tick)]),
      mode && m("span#mode.badge", mode),
      status.replayTicks !== null && m("button", { onclick: () => send("leave") }, "Leave replay"),
      m("span.grow"),
      historyButton("Undo", status.undo, "Ctrl+Z"),
      historyButton("Redo", status.redo, "Ctrl+Shift+Z"),
      m(Files, { files, fileName }),
    ]);
  },
);
