// The shapes of what src/workbench/ sends, and of the page's state. All of it is immutable.

/**
 * @typedef {object} Entity What the list and the map show of one.
 * @property {number} id 0 is the world's.
 * @property {string} name
 * @property {boolean} alive
 * @property {number} x
 * @property {number} y
 * @property {number} team
 * @property {number} gauge How full its first bounded resource is, from 0 to 1; below 0 if it has none.
 * @property {Display[]} [displays]
 */

/**
 * @typedef {object} Changes
 * @property {boolean} isWhole
 * @property {number[]} removed
 * @property {Entity[]} updated
 * @property {string} moved The id, x, y and gauge of each that differs in nothing else, by id, with commas between.
 */

/** @typedef {{key: number, kind: string, text: string, isVisible: boolean, values: object}} Display */
/** @typedef {{carrier: number, radius: number}} Aura */
/** @typedef {{buffs: string[], items: string[], archetypes: string[], abilities: string[]}} Catalogue */

/**
 * @typedef {object} Value
 * @property {string} name
 * @property {"stat" | "resource" | "variable" | "builtIn"} kind
 * @property {number | boolean} value
 * @property {number | boolean} base What an edit sets: of anything but a stat, its value.
 * @property {number | null} maximum
 * @property {string | null} explanation
 */

/**
 * @typedef {object} Effect
 * @property {number} key
 * @property {string} name
 * @property {string | null} source
 * @property {number} stacks
 * @property {number | null} remaining In seconds.
 * @property {number | null} shield
 * @property {boolean} isActive
 * @property {boolean} isPaused
 */

/**
 * @typedef {object} Ability
 * @property {string} name
 * @property {string | null} refusal Why it cannot be used now.
 * @property {number | null} level Of one that is learned.
 * @property {number} charges
 * @property {number} maxCharges
 * @property {number} readyIn Seconds until the next charge.
 * @property {boolean} isCasting
 * @property {boolean} isOn
 * @property {Value[]} stats Those that are named after it.
 */

/** @typedef {{shown: Ability[], count: number}} AbilityList */
/** @typedef {{slot: string, base: string, level: number, lines: string[]}} Gear */
/** @typedef {{label: string, place: string | null, state: string, why: string}} Rule */

/**
 * @typedef {object} Details Of the selected entity.
 * @property {number} id
 * @property {string} name
 * @property {string[]} tags
 * @property {Value[]} values
 * @property {Effect[]} buffs
 * @property {Effect[]} traits
 * @property {AbilityList} abilities
 * @property {Gear[]} equipment
 * @property {Rule[]} rules
 */

/**
 * @typedef {object} Timeline All in ticks.
 * @property {number} first
 * @property {number} last
 * @property {number[]} edits
 * @property {[number, number | null][]} samples
 * @property {Record<string, [number, number][]>} bars By buff.
 */

/**
 * @typedef {object} Status
 * @property {number} tick
 * @property {number} tickRate
 * @property {boolean} isPlaying
 * @property {boolean} canTick
 * @property {string | null} outcome
 * @property {string | null} undo
 * @property {string | null} redo
 * @property {number | null} replayTicks
 */

/** @typedef {{key: string, tick: number, topic: string, text: string}} LogLine */
/** @typedef {{isError: boolean, message: string, count: number}} Problem */

/**
 * @typedef {object} Sections What a poll brings, beside the changes to the entities.
 * @property {number} version Of the snapshot.
 * @property {Status} status
 * @property {Problem[]} problems
 * @property {Aura[]} auras
 * @property {Catalogue} catalogue
 * @property {Details | null} details
 * @property {Timeline} timeline
 * @property {LogLine[]} log Newest first.
 */

/** @typedef {{selected: number, charted: string, logFilter: string, logsSelected: boolean, logLines: number}} Query */
/** @typedef {{x: number, y: number, scale: number}} Camera Its centre, and pixels for one unit. */
/** @typedef {{text: string, isError: boolean}} Notice */

/**
 * @typedef {object} Local What is the page's own.
 * @property {Entity[]} entities By id.
 * @property {Query} query
 * @property {Camera | null} camera Null fits them all.
 * @property {string} search
 * @property {number} scrolled Pixels of the list.
 * @property {string} script
 * @property {string[]} files
 * @property {string} fileName
 * @property {Notice | null} notice
 * @property {boolean} isConnected
 */

/** @typedef {Readonly<Sections & Local>} State */
/** @typedef {{kind: string} & Record<string, unknown>} Edit See src/workbench/edits.c. */

export {};
