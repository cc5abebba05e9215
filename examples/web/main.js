// Fetches the arena's scripts, and plays a fight with them whenever the visitor asks.
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { Fight } from "./fight.js";
import { Stage } from "./stage.js";

const PATHS = [
  "arena/buffs.lua",
  "arena/tactics.lua",
  "arena/parties.lua",
  "arena/stats.lua",
  "arena/affixes.lua",
  "arena/affixes.csv",
  "arena/narrator.lua",
  "arena.lua",
];
/** A tab that was hidden goes on where it was. */
const LONGEST_FRAME_SECONDS = 0.1;

const controls = /** @type {HTMLFormElement} */ (byId("controls"));
const fight = new Fight();
let isPaused = false;
let latestFight = 0;

/** @param {string} id */
function numberIn(id) {
  return Number(/** @type {HTMLInputElement} */ (byId(id)).value);
}

/** @param {boolean} paused */
function setPaused(paused) {
  isPaused = paused;
  byId("pause").textContent = paused ? "Resume" : "Pause";
}

/** @returns {Promise<number>} the time in seconds */
function nextFrame() {
  return new Promise((resolve) => requestAnimationFrame((milliseconds) => resolve(milliseconds / 1000)));
}

/**
 * Plays a fight until it ends, a script fails, or the next fight begins.
 * @param {Editor} editor
 */
async function play(editor) {
  const thisFight = ++latestFight;
  const stage = new Stage();
  editor.showProblem(undefined);
  setPaused(false);
  let { frame, problem } = await fight.start(editor.files, numberIn("seed"));
  let then = await nextFrame();
  while (thisFight === latestFight) {
    if (frame) stage.draw(frame);
    if (problem !== undefined) {
      byId("outcome").textContent = "The fight has stopped on an error.";
      editor.showProblem(problem);
    }
    if (problem !== undefined || frame?.end) return;

    const now = await nextFrame();
    const seconds = Math.min(now - then, LONGEST_FRAME_SECONDS) * numberIn("speed");
    then = now;
    ({ frame, problem } = isPaused || thisFight !== latestFight ? {} : await fight.advance(seconds));
  }
}

/** @param {string} path */
async function fetchScript(path) {
  const response = await fetch(`scripts/${path}`);
  if (!response.ok) throw new Error(`Cannot fetch ${response.url}: status ${response.status}`);
  return [path, await response.text()];
}

try {
  const editor = new Editor(Object.fromEntries(await Promise.all(PATHS.map(fetchScript))));
  controls.addEventListener("submit", (event) => {
    event.preventDefault();
    play(editor);
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) controls.requestSubmit();
  });
  byId("pause").addEventListener("click", () => setPaused(!isPaused));
  play(editor);
} catch (error) {
  byId("outcome").textContent = String(error);
}
