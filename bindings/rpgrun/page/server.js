// Talking to rpgrun. Commands change the world and bring no state back: polls do.
import { withDelta } from "./state.js";
import { currentState, update } from "./store.js";

/** @import {Edit, Query, StoredFile} from "./types.js" */

const POLL_MILLISECONDS = 40;
const NOTICE_MILLISECONDS = 6000;
/** A game that has stopped calling the workbench still takes the request, and never answers it. */
const SILENCE_MILLISECONDS = 5000;
const FORBIDDEN = 403;

/**
 * @param {object} command
 * @returns {Promise<any>} Fails with the server's own words.
 */
async function post(command) {
  const response = await fetch("command", { method: "POST", body: JSON.stringify(command) });
  const answer = response.ok ? await response.json() : { error: await response.text() };
  if (answer.error) throw new Error(answer.error, { cause: response.status });
  return answer;
}

/**
 * @param {string} text
 * @param {boolean} isError
 */
export function notify(text, isError) {
  const notice = { text, isError };
  update({ notice });
  setTimeout(() => currentState().notice === notice && update({ notice: null }), NOTICE_MILLISECONDS);
}

// ---- Commands, one at a time and in order ----

/** @type {Promise<unknown>} */
let latest = Promise.resolve();
/** @type {{command: object} | null} */
let replaceable = null;

/**
 * @param {{command: object}} entry
 * @returns {Promise<any>} The answer, or null once the failure has been shown.
 */
function enqueue(entry) {
  latest = latest
    .then(() => {
      if (replaceable === entry) replaceable = null;
      return post(entry.command);
    })
    .catch((/** @type {Error} */ failure) => {
      notify(failure.message.split("\nstack traceback")[0], true);
      return null;
    });
  return latest;
}

/**
 * @param {string} name
 * @param {object} [members]
 */
export function send(name, members) {
  replaceable = null;
  return enqueue({ command: { do: name, ...members } });
}

/**
 * For a gesture: of those that have yet to leave, only the newest matters.
 * @param {string} name
 * @param {object} members
 */
export function sendLatest(name, members) {
  const command = { do: name, ...members };
  if (replaceable) replaceable.command = command;
  else enqueue((replaceable = { command }));
}

/**
 * One undo step, in place of the previews before it.
 * @param {string} label
 * @param {Edit} edit
 */
export function commit(label, edit) {
  return send("edit", { label, edit });
}

/**
 * @param {string} label
 * @param {Edit} edit
 */
export function preview(label, edit) {
  sendLatest("edit", { label, edit, isPreview: true });
}

export async function listFiles() {
  /** @type {StoredFile[] | undefined} */
  const files = (await send("list"))?.files;
  if (files)
    update({ files: files.sort((one, other) => other.written - one.written || one.name.localeCompare(other.name)) });
}

// ---- Polls ----

/** @type {Query | null} */
let answeredQuery = null;

async function poll() {
  const { version, query } = currentState();
  const silence = setTimeout(() => update({ connection: "silent" }), SILENCE_MILLISECONDS);
  try {
    const delta = await post({ do: "poll", since: version, query, isNewQuery: query !== answeredQuery });
    answeredQuery = query;
    update(withDelta(currentState(), delta));
  } catch (failure) {
    // What answers at this port has another token.
    update({ connection: /** @type {Error} */ (failure).cause === FORBIDDEN ? "restarted" : "silent" });
  }
  clearTimeout(silence);
}

/** A slow answer only makes the next diff a larger one. */
export async function pollForEver() {
  for (;;) {
    const pause = currentState().connection === "good" ? POLL_MILLISECONDS : 1000;
    await Promise.all([poll(), new Promise((resolve) => setTimeout(resolve, pause))]);
  }
}
