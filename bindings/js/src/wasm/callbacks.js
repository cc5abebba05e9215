// What the engine calls: print, the log, the file loader, host functions, the listener and the taker of answers.
//
// An exception must not unwind C, which would leave a change half done. That of a host function becomes an error in
// the script. Any other is kept, and thrown again once the engine has returned.
import { RpgError } from "../errors.js";
import { wrongArgument } from "./arguments.js";

/** @import {Notice} from "../notices.js" */
/** @import {FileLoader, HostFunction, LogLevel} from "../host.js" */
/** @import {Bridge} from "./bridge.js" */

export class Callbacks {
  /** @type {(line: string) => void} */
  print = (line) => console.log(line);
  /** @type {(level: LogLevel, message: string) => void} */
  log = (level, message) => (level === "error" ? console.error(message) : console.warn(message));
  /** @type {FileLoader} */
  loadFile = () => undefined;
  /** @type {((notice: Notice) => void) | undefined} */
  listener;
  /** @type {HostFunction[]} */
  hostFunctions = [];
  /** @type {{keys: unknown[], value: unknown}[]} of the questions in progress */
  answers = [];

  imports = {
    rpg_js_print: this.#print.bind(this),
    rpg_js_log: this.#log.bind(this),
    rpg_js_load_file: this.#loadFile.bind(this),
    rpg_js_call_host: this.#callHost.bind(this),
    rpg_js_listen: this.#listen.bind(this),
    rpg_js_take_answer: this.#takeAnswer.bind(this),
  };

  #getBridge;
  /** @type {{exception: unknown} | undefined} the first that a callback has thrown */
  #thrown;
  /** @type {string | undefined} the running callback, if it is one that may not call the world */
  #exclusive;
  /** @type {Record<"file" | "reply", number[]>} blocks that C reads after a callback, until the next of its kind */
  #lent = { file: [], reply: [] };

  /** @param {() => Bridge} getBridge which is made from the imports */
  constructor(getBridge) {
    this.#getBridge = getBridge;
  }

  checkEntry() {
    if (this.#exclusive) throw new RpgError("state", `${this.#exclusive} may not call the world`);
  }

  rethrow() {
    const thrown = this.#thrown;
    this.#thrown = undefined;
    if (thrown) throw thrown.exception;
  }

  /**
   * Runs a callback, and gives undefined if it throws.
   * @template T
   * @param {string | undefined} exclusive its name, unless it may read the world
   * @param {(bridge: Bridge) => T} callback
   */
  #contain(exclusive, callback) {
    const bridge = this.#getBridge();
    let result;
    this.#exclusive = exclusive;
    try {
      result = callback(bridge);
    } catch (exception) {
      this.#thrown ??= { exception };
    }
    this.#exclusive = undefined;
    if (bridge.end) throw bridge.end; // a call from the callback has crashed, so C must not go on
    return result;
  }

  /**
   * @param {"file" | "reply"} kind
   * @param {() => void} write allocates the blocks
   */
  #lend(kind, write) {
    const bridge = this.#getBridge();
    for (const block of this.#lent[kind].splice(0)) bridge.exports.free(block);
    const kept = bridge.blocks.length;
    write();
    this.#lent[kind] = bridge.blocks.splice(kept);
  }

  // WebAssembly passes an address as a signed number, so each is made unsigned before use.

  /**
   * @param {number} _context
   * @param {number} text
   * @param {number} length with the newline
   */
  #print(_context, text, length) {
    this.#contain("print", (bridge) => this.print(bridge.textAt(text >>> 0, length).replace(/\n$/, "")));
  }

  /**
   * @param {number} _context
   * @param {number} level
   * @param {number} message
   */
  #log(_context, level, message) {
    this.#contain("log", (bridge) => {
      this.log(/** @type {LogLevel} */ (bridge.codecs.api.enums.rpg_log_level[level]), bridge.textAt(message >>> 0));
    });
  }

  /**
   * @param {number} _context
   * @param {number} path
   * @param {number} output an rpg_bytes
   */
  #loadFile(_context, path, output) {
    const status = this.#contain("loadFile", (bridge) => {
      const name = bridge.textAt(path >>> 0);
      const contents = this.loadFile(name);
      if (contents === undefined || contents === null) return "error_unknown";
      this.#lend("file", () => bridge.codecs.of("rpg_bytes").write(bridge, output >>> 0, contents, `the file ${name}`));
      return "ok";
    });
    return this.#getBridge().codecs.api.enums.rpg_status.indexOf(status ?? "error_file");
  }

  /**
   * @param {number} _context
   * @param {number} _world
   * @param {number} notice
   */
  #listen(_context, _world, notice) {
    this.#contain(undefined, (bridge) => this.listener?.(bridge.codecs.of("rpg_notice").read(bridge, notice >>> 0)));
  }

  /**
   * @param {number} _context
   * @param {number} answer an rpg_answer
   */
  #takeAnswer(_context, answer) {
    this.#contain(undefined, (bridge) => {
      const { keys, value, real } = bridge.codecs.of("rpg_answer").read(bridge, answer >>> 0);
      this.answers.push({ keys, value: real !== 0 ? real : value });
    });
  }

  /**
   * @param {number} index
   * @param {number} _world
   * @param {number} call an rpg_host_call
   */
  #callHost(index, _world, call) {
    this.#contain(undefined, (bridge) => {
      const codec = bridge.codecs.of("rpg_host_call");
      /** @param {{results?: unknown[], error?: string}} answer */
      const reply = (answer) => this.#lend("reply", () => codec.write(bridge, call >>> 0, answer, ""));
      try {
        const returned = this.hostFunctions[index](...codec.read(bridge, call >>> 0));
        reply({ results: returned === undefined ? [] : [returned].flat() });
      } catch (exception) {
        reply({ error: describe(exception) });
      }
    });
  }
}

/**
 * Anything can be thrown, and not all of it can be made a string.
 * @param {unknown} exception
 */
function describe(exception) {
  const isError = exception instanceof Error || typeof exception === "string";
  const text = isError ? String(exception) : wrongArgument("what it throws", "an Error", exception).message;
  return text.replaceAll("\0", " ");
}
