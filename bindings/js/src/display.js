// HUD text, icons and visual effects that scripts describe and the game draws.
import { Handle } from "./handle.js";

/** @import {Entity} from "./entity.js" */

/**
 * A display as of the end of the last tick.
 * @typedef {object} DisplayInfo
 * @property {string} kind
 * @property {Entity} of
 * @property {"all" | "owner" | "allies" | "enemies"} audience
 * @property {string | undefined} text
 * @property {Record<string, number | boolean>} values
 * @property {boolean} valid false once it has been removed
 * @property {boolean} visible
 */

export class Display extends Handle {
  /**
   * All about it, in one call.
   * @returns {DisplayInfo}
   */
  inspect() {
    return this.bridge.call("rpg_inspect_display", this);
  }

  get kind() {
    return this.inspect().kind;
  }

  get text() {
    return this.inspect().text;
  }

  get isVisible() {
    return this.inspect().visible;
  }

  /**
   * Its text, translated.
   * @param {string} [locale]
   * @returns {string | undefined}
   */
  describe(locale) {
    return this.bridge.call("rpg_describe_display", this, locale).text;
  }
}
