// Draws the fight: a card for each fighter, with a life bar and buffs, and what the scripts print.
import { byId, element } from "./dom.js";

/** @import {Blow, Buff, Fighter, Frame} from "./worker.js" */

const MOST_LINES = 500;

/** @param {Buff} buff */
function drawBuff({ name, stacks, remaining, isHarmful }) {
  const time = element("small", "", remaining === undefined ? "" : ` ${remaining.toFixed(1)}s`);
  return element("li", isHarmful ? "buff harmful" : "buff", stacks > 1 ? `${name} ×${stacks}` : name, time);
}

class Card {
  #figures = element("span", "figures");
  #life = element("div", "life");
  #shield = element("div", "shield");
  #buffs = element("ul", "buffs");

  /** @param {Fighter} fighter */
  constructor({ name, role }) {
    const heading = element("h2", "", element("span", "name", name), element("small", "", role), this.#figures);
    this.root = element("article", "fighter", heading, element("div", "bar", this.#life, this.#shield), this.#buffs);
  }

  /** @param {Fighter} fighter */
  update({ isAlive, life, maxLife, shield, buffs }) {
    const share = (/** @type {number} */ points) => `${Math.min(100, (100 * points) / maxLife || 0)}%`;
    this.root.classList.toggle("fallen", !isAlive);
    this.#figures.textContent = `${Math.ceil(life)} / ${Math.ceil(maxLife)}`;
    this.#life.style.width = share(life);
    this.#life.classList.toggle("low", life < 0.3 * maxLife);
    this.#shield.style.width = share(shield);
    this.#buffs.replaceChildren(...buffs.map(drawBuff));
  }

  /** @param {Blow} blow */
  showBlow({ amount, kind }) {
    const figure = element("span", `blow ${kind}`, `${kind === "heal" ? "+" : "−"}${Math.ceil(amount)}`);
    figure.style.left = `${45 + 15 * Math.random()}%`;
    this.root.append(figure);
    figure.animate({ translate: ["0 0", "0 -1.2rem"], opacity: [1, 1, 0] }, 900).onfinish = () => figure.remove();
  }
}

export class Stage {
  /** @type {Map<number, Card>} by the fighter's number */
  #cards = new Map();
  /** @type {Map<number, HTMLElement>} by team */
  #columns = new Map();
  /** @type {string[]} */
  #story = [];

  /** Clears the last fight away. */
  constructor() {
    for (const id of ["teams", "story", "clock", "outcome", "checksum"]) byId(id).replaceChildren();
  }

  /** @param {Frame} frame */
  draw({ time, fighters, blows, lines, end }) {
    byId("clock").textContent = `${time.toFixed(1)} s`;
    this.#drawFighters(fighters);
    for (const blow of blows) this.#cards.get(blow.fighter)?.showBlow(blow);
    if (lines.length > 0) {
      this.#story = [...this.#story, ...lines].slice(-MOST_LINES);
      byId("story").textContent = this.#story.join("\n");
      byId("story").scrollTop = byId("story").scrollHeight;
    }
    if (end) {
      byId("outcome").textContent = end.outcome === undefined ? "Nothing more can happen." : `Victory: ${end.outcome}`;
      byId("checksum").textContent = `checksum ${end.checksum}`;
    }
  }

  /** @param {Fighter[]} fighters */
  #drawFighters(fighters) {
    for (const [number, card] of this.#cards) {
      if (fighters.some((fighter) => fighter.number === number)) continue;
      card.root.remove();
      this.#cards.delete(number);
    }
    for (const fighter of fighters) {
      const card = this.#cards.get(fighter.number) ?? new Card(fighter);
      const column = this.#columns.get(fighter.team) ?? byId("teams").appendChild(element("div", "team"));
      this.#cards.set(fighter.number, card);
      this.#columns.set(fighter.team, column);
      if (card.root.parentNode !== column) column.append(card.root);
      card.update(fighter);
    }
  }
}
