// The part of a world that runs it: its life, its scripts, time, inputs and host functions.
import { assemble } from "./answers.js";
import { checkFunction, entriesOf, wrongArgument } from "./wasm/arguments.js";

/** @import {Plain} from "./entity.js" */
/** @import {Result} from "./errors.js" */
/** @import {FileContents, HostFunction, Input, Pacing, WorldOptions} from "./host.js" */
/** @import {Bridge} from "./wasm/bridge.js" */

/** What a World inherits. */
export class Runtime {
  #bridge;
  #searchesTopFolder = false;

  /**
   * @param {Bridge} bridge
   * @param {WorldOptions} options
   */
  constructor(bridge, options) {
    const { callbacks } = bridge;
    const {
      files = {},
      loadFile = callbacks.loadFile,
      print = callbacks.print,
      log = callbacks.log,
      ...settings
    } = options;
    for (const [label, callback] of Object.entries({ loadFile, print, log })) checkFunction(callback, label);
    entriesOf(files, "files");
    callbacks.loadFile = (path) => (Object.hasOwn(files, path) ? files[path] : loadFile(path));
    callbacks.print = print;
    callbacks.log = log;

    bridge.runtimeAddress = bridge.call("rpg_js_create_runtime", settings);
    bridge.worldAddress = bridge.call("rpg_runtime_world");
    this.#bridge = bridge;
  }

  /** Frees the world, with its snapshots. Any later use of them is a "state" error. */
  dispose() {
    if (!this.#bridge.end) this.#bridge.call("rpg_runtime_destroy");
    this.#bridge.close();
  }

  [Symbol.dispose]() {
    this.dispose();
  }

  // ---- Scripts ----

  /**
   * Runs a main script until it returns or calls `rpg.tick`. `require` then searches its folder.
   * @param {string} path
   */
  runFile(path) {
    this.#bridge.call("rpg_runtime_run_file", path);
  }

  /**
   * The same from text. `require` then searches the paths that have no folder.
   * @param {FileContents} text
   * @param {string} [name] stands for its file in messages and saves
   */
  runText(text, name = "main.lua") {
    if (!this.#searchesTopFolder) this.addFolder(".");
    this.#searchesTopFolder = true;
    this.#bridge.call("rpg_runtime_start_text", name, text);
  }

  /**
   * `require` and sheets search the folders in the order they were added.
   * @param {string} folder
   */
  addFolder(folder) {
    this.#bridge.call("rpg_runtime_add_folder", folder);
  }

  /**
   * Sets the scripts' `arg`, from index 0.
   * @param {string[]} values
   */
  setArguments(values) {
    this.#bridge.call("rpg_runtime_set_arguments", values);
  }

  /**
   * Reads a module again, and swaps it into the running world. On an error the old one stays.
   * @param {string} module as `require` was given it
   */
  reload(module) {
    this.#bridge.call("rpg_runtime_reload", module);
  }

  /**
   * Runs Lua that may only read, such as a what-if, and gives what it returns. Tables become arrays and objects, and
   * an empty one `undefined`. One peer alone may ask.
   * @param {string} code
   * @param {(Plain | undefined)[]} values its `...`
   * @returns {any}
   */
  ask(code, ...values) {
    const { answers } = this.#bridge.callbacks;
    const first = answers.length;
    try {
      this.#bridge.call("rpg_js_ask", code, values);
      return assemble(answers.slice(first));
    } finally {
      answers.length = first;
    }
  }

  // ---- Time ----

  /**
   * In ticks.
   * @returns {number}
   */
  get now() {
    return this.#bridge.call("rpg_now");
  }

  /**
   * In seconds.
   * @returns {number}
   */
  get time() {
    return this.#bridge.call("rpg_time");
  }

  /**
   * Whether no tick can change anything until the world is changed from outside.
   * @returns {boolean}
   */
  get isIdle() {
    return this.#bridge.call("rpg_is_idle");
  }

  /**
   * Whether the main script is waiting in `rpg.tick`.
   * @returns {boolean}
   */
  get wantsTick() {
    return this.#bridge.call("rpg_runtime_wants_tick");
  }

  /** @param {number} [count] */
  tick(count = 1) {
    if (!Number.isSafeInteger(count) || count < 0) throw wrongArgument("count", "a whole number from 0 up", count);
    for (let left = count; left > 0; left--) this.#bridge.call("rpg_runtime_tick");
  }

  /**
   * Runs the ticks that some real time makes due, but none once the world is stopped.
   * @param {number} seconds
   * @returns {Pacing}
   */
  advance(seconds) {
    return this.#bridge.call("rpg_runtime_advance", seconds);
  }

  /**
   * The most time that one `advance` counts: 0.25 s at first.
   * @param {number} seconds
   */
  setCatchUp(seconds) {
    this.#bridge.call("rpg_set_catch_up", seconds);
  }

  // ---- Inputs and host functions ----

  /**
   * Applies it each time that its tick is run, so again after a restore.
   * @param {Input} input
   */
  addInput(input) {
    this.#bridge.call("rpg_runtime_add_input", { ...input, tick: input?.tick ?? this.now + 1 });
  }

  /**
   * Applies it now, once: for an editor.
   * @param {Input} input
   * @returns {Result}
   */
  applyInput(input) {
    return this.#bridge.attempt("rpg_runtime_apply_input", { ...input });
  }

  /**
   * Drops one player's inputs for one tick: a prediction, before the truth is added.
   * @param {number} tick
   * @param {number} player
   */
  removeInputs(tick, player) {
    this.#bridge.call("rpg_runtime_remove_inputs", tick, player);
  }

  /**
   * Frees the inputs up to and including a tick, to which no restore will go back.
   * @param {number} lastTick
   */
  forgetInputs(lastTick) {
    this.#bridge.call("rpg_runtime_forget_inputs", lastTick);
  }

  /**
   * Scripts call it as `rpg.host.NAME(...)`.
   * @param {string} name
   * @param {HostFunction} hostFunction
   */
  addHostFunction(name, hostFunction) {
    const { hostFunctions } = this.#bridge.callbacks;
    checkFunction(hostFunction, "hostFunction");
    this.#bridge.call("rpg_js_add_host_function", name, hostFunctions.length);
    hostFunctions.push(hostFunction);
  }
}
