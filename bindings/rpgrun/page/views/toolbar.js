// The toolbar: playing, running again, and undo.
import { send } from "../server.js";
import { Files } from "./files.js";
import { closeMenuOf, dropdown, fieldOf, seconds, view } from "./kit.js";

/** @import {Clash, MadeEdit, Permissions, Status, StoredFile} from "../types.js" */

/** @param {Status} status */
export function togglePlay(status) {
  return send(status.isPlaying ? "pause" : "play");
}

const Edits = view((/** @type {{edits: MadeEdit[], tickRate: number}} */ { edits, tickRate }) => {
  const again = (/** @type {string} */ action, /** @type {object} */ members) => {
    const onclick = (/** @type {Event} */ event) => {
      closeMenuOf(fieldOf(event));
      send("again", members);
    };
    return m("button", { onclick }, action);
  };
  const row = (/** @type {MadeEdit} */ { tick, label }, /** @type {number} */ without) =>
    m("li.row", [m("span.faint", seconds(tick, tickRate)), m("span.grow", label), again("Leave out", { without })]);
  return dropdown("edits", `Edits: ${edits.length}`, null, [
    m("ul", edits.map(row)),
    m(".row", [
      m("span.faint.grow", "Another run makes each edit at its time. Leaving one out starts that run."),
      again("Start over without edits", { isBare: true }),
    ]),
  ]);
});

/** @param {Status} status */
function describeMode({ replayTicks, isAttached, canTick, outcome }) {
  if (replayTicks !== null) return canTick ? `Replaying ${replayTicks} ticks` : "The replay has ended";
  if (isAttached) return "In the game";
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

/**
 * @typedef {object} Parts
 * @property {Status} status
 * @property {Permissions} may
 * @property {MadeEdit[]} edits
 * @property {StoredFile[]} files
 * @property {Clash | null} clash
 */

export const Toolbar = view((/** @type {Parts} */ { status, may, edits, files, clash }) => {
  const mode = describeMode(status);
  const disabled = !status.canTick || !may.pause;
  const again = { title: "Run again from the start with my edits", onclick: () => send("again", { plays: true }) };
  return m("header", [
    m("h1", { title: status.title }, ["rpgrun ", m("span.faint", status.title)]),
    m("button.primary", { disabled, title: "Space", onclick: () => togglePlay(status) }, [
      status.isPlaying ? "Pause" : "Play",
    ]),
    m("button", { disabled, title: "One tick (.)", onclick: () => send("step") }, "Step"),
    m("span.clock", [`${seconds(status.tick, status.tickRate)} · tick `, m("span#tick", status.tick)]),
    m(".row.grow", [
      mode && m("span#mode.badge", mode),
      status.replayTicks !== null && m("button", { onclick: () => send("leave") }, "Leave replay"),
    ]),
    may.runAgain && m("button", again, "Run again with my edits"),
    may.runAgain && m(Edits, { edits, tickRate: status.tickRate }),
    may.scrub && historyButton("Undo", status.undo, "Ctrl+Z"),
    may.scrub && historyButton("Redo", status.redo, "Ctrl+Shift+Z"),
    may.useFiles && m(Files, { files, clash, may }),
  ]);
});
