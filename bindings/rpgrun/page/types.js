// The shapes of what src/workbench/ sends, and of the page's state. All of it is immutable.

/**
 * @typedef {object} Entity What the list and the map show of one.
 * @property {number} id 0 is the world's.
 * @property {string} name
 * @property {string[]} tags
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
 * @property {number | null} min
 * @property {number | null} max
 * @property {number} size How large it is; if it is 0, how large on other entities.
 * @property {boolean} isWhole
 * @property {string | null} formula Of its declared base, unless that is a constant.
 * @property {boolean} hasOwnBase Which hides the declared one.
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
 * @property {number} cooldown Seconds for a whole charge.
 * @property {number} readyIn Seconds until the next charge.
 * @property {boolean} isCasting
 * @property {boolean} isOn
 * @property {Value[]} stats Those that are named after it.
 */

/** @typedef {{shown: Ability[], count: number}} AbilityList */
/** @typedef {{base: string, level: number, affixes: {name: string, params: object}[], lines: string[]}} Item */
/** @typedef {{slot: string, item: Item, dormant: string[]}} Gear `dormant` names its base or affixes. */
/** @typedef {{label: string, place: string | null, state: string, why: string, lastRun: number | null}} Rule */

/**
 * @typedef {object} RuleList
 * @property {Rule[]} own
 * @property {Rule[]} others For tags that the entity lacks.
 * @property {number | null} since The tick from which runs are known, unless they all are.
 */

/** @typedef {{name: string, before: number | boolean, after: number | boolean}} Change */
/** @typedef {{params: Record<string, number>, shield: number | null, isActive: boolean}} SupposedBuff */
/** @typedef {{error?: string, changes?: Change[], buff: SupposedBuff | null}} BuffOffer No `buff` if it is refused. */
/** @typedef {{error?: string, changes?: Change[], item?: Item}} ItemOffer */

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
 * @property {RuleList} rules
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
 * @property {string} title
 * @property {number} tick
 * @property {number} tickRate
 * @property {boolean} isAttached To a game.
 * @property {boolean} isPlaying
 * @property {boolean} canTick
 * @property {string | null} outcome
 * @property {string | null} undo
 * @property {string | null} redo
 * @property {number | null} replayTicks
 * @property {string[]} outdated The files of which the world has an older version than the disk.
 */

/** @typedef {Record<"pause" | "edit" | "scrub" | "load" | "useFiles" | "runAgain", boolean>} Permissions */
/** @typedef {{tick: number, label: string}} MadeEdit */
/** @typedef {{key: string, tick: number, topic: string, text: string, account: string | null}} LogLine */
/** @typedef {{isError: boolean, message: string, count: number}} Problem */

/**
 * @typedef {object} Sections What a poll brings, beside the changes to the entities.
 * @property {number} version Of the snapshot.
 * @property {Status} status
 * @property {Permissions} may
 * @property {Problem[]} problems
 * @property {Aura[]} auras
 * @property {Catalogue} catalogue
 * @property {Details | null} details
 * @property {BuffOffer | null} buffOffer
 * @property {ItemOffer | null} itemOffer
 * @property {MadeEdit[]} edits Those that another run would repeat.
 * @property {Timeline} timeline
 * @property {LogLine[]} log Newest first.
 */

/**
 * @typedef {object} Query
 * @property {number} selected
 * @property {string} charted
 * @property {string} logFilter
 * @property {boolean} logsSelected
 * @property {boolean} logsRules
 * @property {number} logLines
 * @property {Edit | null} buff The buff that the user is about to apply.
 * @property {Edit | null} item The roll that the user has asked for.
 */

/** @typedef {{entities: number, inspector: number, timeline: number, log: number}} Sizes Of the panels, in pixels. */
/** @typedef {{name: string, stamp: string, written: number, tick: number | null}} StoredFile */
/** @typedef {{command: string, file: StoredFile}} Clash A file that a command would replace. */
/** @typedef {{x: number, y: number, scale: number}} Camera Its centre, and pixels for one unit. */
/** @typedef {{text: string, isError: boolean}} Notice */

/**
 * @typedef {object} Local What is the page's own.
 * @property {Entity[]} entities By id.
 * @property {Query} query
 * @property {Camera | null} camera Null fits them all.
 * @property {Sizes} sizes
 * @property {string} search
 * @property {number} scrolled Pixels of the list.
 * @property {string[]} roster What a field for an entity suggests.
 * @property {StoredFile[]} files Newest first.
 * @property {Clash | null} clash
 * @property {Notice | null} notice
 * @property {"good" | "silent" | "restarted"} connection
 */

/** @typedef {Readonly<Sections & Local>} State */
/** @typedef {{field: string, typed: string, isEntity?: boolean}} Typed In an edit, it stands for what it reads as. */
/** @typedef {{kind: string} & Record<string, unknown>} Edit See src/workbench/edits.c. */

export {};
