// The types of notices: the events, changes of values and changes of displays to which a game subscribes.

/** @import {Display, DisplayInfo} from "./display.js" */
/** @import {Buff} from "./buff.js" */
/** @import {Entity, Plain, Point} from "./entity.js" */

/**
 * `shape` says which of the optional members it has.
 * @typedef {object} GameEvent
 * @property {"plain" | "hit" | "heal" | "new_buff" | "buff" | "gear"} shape
 * @property {Record<string, Plain>} fields those of a script's event or an ability's
 * @property {string[]} tags with their parents
 * @property {Entity} [source] of a hit, a heal or a buff
 * @property {Entity} [target] of a hit, a heal or an ability
 * @property {number} [amount] the life that a hit removed or a heal restored
 * @property {number} [excess] overkill or overheal
 * @property {number} [absorbed] by shields
 * @property {Record<string, number>} [parts] a hit's amounts, by damage type
 * @property {string} [type] of a hit's largest part
 * @property {string} [name] of a buff, or of the slot of gear
 * @property {Buff} [buff]
 * @property {string} [reason] why a buff was lost
 * @property {Entity} [dispeller]
 */

/**
 * @typedef {object} NoticeCommon
 * @property {string} name of the event or value, or the display's kind
 * @property {number} tick
 * @property {boolean} resimulating its tick has been run before
 * @property {bigint} key the same whenever this happens in this tick, and on every peer
 * @property {Entity} entity the subject, which may be gone by now
 * @property {bigint} userId the subject's
 * @property {Required<Point>} position the subject's, as it was then
 */

/** @typedef {NoticeCommon & {kind: "event", event: GameEvent}} EventNotice */
/** @typedef {NoticeCommon & {kind: "value", newValue: number, oldValue: number | undefined}} ValueNotice */
/** @typedef {NoticeCommon & {kind: "display", display: Display, shown: DisplayInfo}} DisplayNotice */
/** @typedef {EventNotice | ValueNotice | DisplayNotice} Notice */

export {};
