// Lays the page out, handles its keys, and starts polling.
import { listFiles, pollForEver, send } from "./server.js";
import { ask, currentState, drawWith } from "./store.js";
import { Entities } from "./views/entities.js";
import { Inspector } from "./views/inspector.js";
import { Log } from "./views/log.js";
import { WorldMap } from "./views/map.js";
import { Timeline } from "./views/timeline.js";
import { Toolbar, togglePlay } from "./views/toolbar.js";

/** @import {State} from "./types.js" */

/** @param {State} state */
function page(state) {
  const { status, entities, query, details, catalogue, notice } = state;
  const { selected, charted, logFilter, logsSelected } = query;
  return m("main", { class: status.replayTicks === null ? "" : "replaying" }, [
    m(Toolbar, { status, script: state.script, files: state.files, fileName: state.fileName }),
    m(Entities, { entities, selected, search: state.search, scrolled: state.scrolled, catalogue }),
    m(WorldMap, { entities, selected, auras: state.auras, camera: state.camera }),
    m(Inspector, { details, catalogue, charted }),
    m(Timeline, { timeline: state.timeline, tick: status.tick, tickRate: status.tickRate, details, charted }),
    m(Log, { log: state.log, problems: state.problems, logFilter, logsSelected }),
    !state.isConnected && m(".notice.error", { role: "alert" }, "rpgrun is not answering. Has it been stopped?"),
    state.isConnected && notice && m(".notice", { role: "alert", class: notice.isError ? "error" : "" }, notice.text),
  ]);
}

/**
 * Starts on the oldest entity, and keeps the chart on a value that the selected one has.
 * @param {State} state
 */
function fillInQuery({ entities, query, details }) {
  if (query.selected < 0 && entities.length > 0) ask({ selected: (entities[1] ?? entities[0]).id });
  if (details && !details.values.some(({ name }) => name === query.charted)) {
    ask({ charted: (details.values.find(({ kind }) => kind === "resource") ?? details.values.at(-1))?.name });
  }
}

/** @param {KeyboardEvent} event */
function actionOfKey({ key, ctrlKey, metaKey, shiftKey, target }) {
  const field = target instanceof HTMLInputElement ? target : null;
  if (field && (["text", "search"].includes(field.type) || (field.type === "number" && field.dataset.editing))) {
    return null;
  }
  if (ctrlKey || metaKey) {
    if (key.toLowerCase() === "z") return () => send(shiftKey ? "redo" : "undo");
    return key.toLowerCase() === "y" ? () => send("redo") : null;
  }
  const isUsedBy = (/** @type {string} */ controls) => target instanceof Element && target.matches(controls);
  if (key === " " && !isUsedBy("button, select, summary, [type=checkbox]"))
    return () => togglePlay(currentState().status);
  return key === "." && !isUsedBy("[type=number]") ? () => send("step") : null;
}

document.addEventListener("keydown", (event) => {
  const action = actionOfKey(event);
  if (!action) return;
  event.preventDefault();
  action();
});

drawWith((state) => {
  document.title = `${state.script} · rpgrun`;
  m.render(document.body, page(state));
  fillInQuery(state);
});
listFiles();
pollForEver();
