// Lays the page out, and starts polling.
import { listenToKeys } from "./keys.js";
import { pollForEver } from "./server.js";
import { ask, drawWith, select } from "./store.js";
import { Entities } from "./views/entities.js";
import { Roster } from "./views/fields.js";
import { Inspector } from "./views/inspector.js";
import { Log } from "./views/log.js";
import { WorldMap } from "./views/map.js";
import { Splitters, gridOf } from "./views/splitters.js";
import { Timeline } from "./views/timeline.js";
import { Toolbar } from "./views/toolbar.js";

/** @import {Notice, State} from "./types.js" */

const CONNECTION_FAULTS = {
  silent: "The workbench is not answering. If it has been restarted, open the new address that it gave.",
  restarted: "The workbench has been restarted, and this tab is of the old one. Open the new address that it gave.",
};

/** @param {Notice} notice */
function banner({ text, isError }) {
  return m(".notice", { role: "alert", class: isError ? "error" : "" }, text);
}

/** @param {State} state */
function page(state) {
  const { status, may, entities, query, details, catalogue, sizes, connection, problems } = state;
  const { selected, charted, logFilter, logsSelected, logsRules } = query;
  const notice = connection === "good" ? state.notice : { text: CONNECTION_FAULTS[connection], isError: true };
  const classes = [!may.edit && "read-only", connection !== "good" && "cut-off"];
  return m("main", { class: classes.filter(Boolean).join(" "), style: gridOf(sizes) }, [
    m(Toolbar, { status, may, edits: state.edits, files: state.files, clash: state.clash }),
    m(Entities, { entities, selected, search: state.search, scrolled: state.scrolled, catalogue }),
    m(WorldMap, { entities, selected, auras: state.auras, camera: state.camera, sizes }),
    m(Inspector, {
      details,
      catalogue,
      charted,
      tickRate: status.tickRate,
      buffOffer: state.buffOffer,
      itemOffer: query.item && state.itemOffer,
    }),
    m(Timeline, { timeline: state.timeline, tick: status.tick, tickRate: status.tickRate, may, details, charted }),
    m(Log, { log: state.log, problems, status, logFilter, logsSelected, logsRules }),
    m(Splitters, { sizes }),
    m(Roster, { roster: state.roster }),
    notice && banner(notice),
  ]);
}

/**
 * Starts on the oldest entity, and keeps the chart on a value that the selected one has.
 * @param {State} state
 */
function fillInQuery({ entities, query, details }) {
  if (query.selected < 0 && entities.length > 0) select((entities[1] ?? entities[0]).id);
  if (details && !details.values.some(({ name }) => name === query.charted)) {
    ask({ charted: (details.values.find(({ kind }) => kind === "resource") ?? details.values.at(-1))?.name });
  }
}

drawWith((state) => {
  document.title = `${state.status.title} · rpgrun`;
  m.render(document.body, page(state));
  fillInQuery(state);
});
listenToKeys();
pollForEver();
