// The types of what a game gives a world in order to run it: options, callbacks and inputs.

/** @import {Entity, Plain} from "./entity.js" */
/** @import {ImportOptions} from "./world.js" */

/** @typedef {string | Uint8Array | ArrayBuffer} FileContents */
/** @typedef {(path: string) => FileContents | undefined | null} FileLoader gives nothing if there is no such file */
/** @typedef {"warning" | "error"} LogLevel */

/**
 * It may read the world, but not change it. An array is several results. What it throws is an error in the script.
 * @typedef {(...values: any[]) => Plain | undefined | null | void | (Plain | undefined | null)[]} HostFunction
 */

/**
 * They are part of the simulation, so peers must agree on them.
 * @typedef {Partial<Record<"callInstructions" | "cascadeInstructions" | "tickInstructions" | "memory" | "nesting"
 *   | "cascadeCalls" | "generations" | "tickEvents" | "entities" | "waitingRuns" | "heldTriggers" | "timers"
 *   | "displays" | "effectsPerEntity", number>>} Limits
 */

/**
 * @typedef {object} WorldOptions
 * @property {Record<string, FileContents>} [files] scripts and sheets, by path. It is read whenever one is wanted
 * @property {FileLoader} [loadFile] for those that `files` lacks
 * @property {bigint | number} [seed]
 * @property {number} [tickRate] ticks a second
 * @property {Limits} [limits]
 * @property {(line: string) => void} [print] hears a script's `print`; by default the console does
 * @property {(level: LogLevel, message: string) => void} [log] hears warnings and reports; by default the console does
 */

/**
 * @typedef {object} InputCommon
 * @property {number} [tick] it is applied just before that tick; by default the next
 * @property {number} [player] a tick's inputs go by player, then as they were added
 * @property {Entity | number} [entity] or its number; by default the world's
 */

/**
 * An event to emit, a value to assign, code to run, or an export to import.
 * @typedef {InputCommon & (
 *   | {kind?: "event", name: string, fields?: Record<string, Plain>}
 *   | {kind: "assignment", name: string, value: number | boolean}
 *   | {kind: "code", code: string}
 *   | {kind: "import", exported: string, importOptions?: ImportOptions}
 * )} Input
 */

/**
 * @typedef {object} Pacing
 * @property {number} ticks that were run
 * @property {number} fraction of the next tick that has passed, for interpolation
 * @property {number} dropped seconds of a stall, which the world will never see
 */

export {};
