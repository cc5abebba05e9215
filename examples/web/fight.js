// The page's side of the worker: asks it one thing at a time, and ends it if a script keeps it from answering.

/** @import {Reply, Request} from "./worker.js" */

const PATIENCE_SECONDS = 5;

export class Fight {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {((reply: Reply) => void) | undefined} settles the request in progress */
  #settle;

  /**
   * Abandons any request in progress, and starts a fight.
   * @param {Record<string, string>} files
   * @param {number} seed
   * @returns {Promise<Reply>}
   */
  async start(files, seed) {
    if (this.#settle) this.#dismiss({});
    if (!this.#worker) {
      const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      worker.addEventListener("message", ({ data }) => this.#settle?.(data));
      worker.addEventListener("error", () => this.#dismiss({ problem: "The fight's worker has failed." }));
      this.#worker = worker;
      const loaded = await this.#ask({ kind: "load", engineUrl: import.meta.resolve("rpgrun") });
      if (this.#worker !== worker) return loaded;
      if (loaded.problem) {
        this.#dismiss(loaded);
        return loaded;
      }
    }
    return this.#askInTime({ kind: "start", files, seed });
  }

  /** @param {number} seconds */
  advance(seconds) {
    return this.#askInTime({ kind: "advance", seconds });
  }

  /**
   * @param {Request} request
   * @returns {Promise<Reply>}
   */
  #ask(request) {
    this.#worker?.postMessage(request);
    return new Promise((resolve) => {
      this.#settle = (reply) => {
        this.#settle = undefined;
        resolve(reply);
      };
    });
  }

  /** @param {Request} request */
  async #askInTime(request) {
    const problem = `The scripts were stopped after running for ${PATIENCE_SECONDS} seconds. Is there an endless loop?`;
    const timer = setTimeout(() => this.#dismiss({ problem }), PATIENCE_SECONDS * 1000);
    return this.#ask(request).finally(() => clearTimeout(timer));
  }

  /** @param {Reply} reply for the request in progress */
  #dismiss(reply) {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#settle?.(reply);
  }
}
