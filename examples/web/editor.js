// The scripts in tabs, with line numbers. The browser keeps the visitor's changes for the next visit.
import { byId, element } from "./dom.js";

const STORAGE_PREFIX = "rpgrun arena ";

/**
 * A browser may refuse storage, and then changes last as long as the page.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** One file. Each has a text area of its own, and so its own undo history. */
class Sheet {
  text = element("textarea", "");
  #numbers = element("div", "numbers");
  panel = element("div", "sheet", this.#numbers, this.text);
  #original;

  /**
   * @param {string} path
   * @param {string} original
   */
  constructor(path, original) {
    this.path = path;
    this.tab = element("button", "tab", path.replace("arena/", ""));
    this.text.value = original;
    this.#original = this.text.value; // with the line ends that a text area gives
    this.text.value = withStorage((storage) => storage.getItem(STORAGE_PREFIX + path)) ?? original;
    Object.assign(this.text, { wrap: "off", spellcheck: false, autocapitalize: "off", ariaLabel: path });
    this.text.addEventListener("input", () => {
      this.#fit();
      withStorage((storage) => {
        if (this.#isChanged) storage.setItem(STORAGE_PREFIX + path, this.text.value);
        else storage.removeItem(STORAGE_PREFIX + path);
      });
    });
    this.#fit();
  }

  get #isChanged() {
    return this.text.value !== this.#original;
  }

  #fit() {
    const lines = this.text.value.split("\n");
    this.text.rows = lines.length + 1;
    this.text.cols = lines.reduce((longest, line) => Math.max(longest, line.length), 0) + 2;
    this.#numbers.replaceChildren(...lines.map((_, index) => element("div", "", String(index + 1))));
    this.tab.classList.toggle("changed", this.#isChanged);
  }

  /** As if it were typed, so that it can be undone. */
  revert() {
    this.text.focus();
    this.text.select();
    document.execCommand("insertText", false, this.#original);
  }

  /** @param {number | undefined} line */
  markLine(line) {
    for (const [index, number] of [...this.#numbers.children].entries()) {
      if (number.classList.toggle("faulty", index + 1 === line)) number.scrollIntoView({ block: "nearest" });
    }
  }
}

export class Editor {
  #sheets;
  #shown;

  /** @param {Record<string, string>} originals by path */
  constructor(originals) {
    this.#sheets = Object.entries(originals).map(([path, text]) => new Sheet(path, text));
    this.#shown = this.#sheets[0];
    for (const sheet of this.#sheets) {
      sheet.tab.addEventListener("click", () => this.#show(sheet));
      byId("tabs").append(sheet.tab);
      byId("sheets").append(sheet.panel);
    }
    byId("revert").addEventListener("click", () => this.#shown.revert());
    this.#show(this.#shown);
  }

  get files() {
    return Object.fromEntries(this.#sheets.map((sheet) => [sheet.path, sheet.text.value]));
  }

  /**
   * Shows a message, and the first line of a script that it names.
   * @param {string | undefined} message
   */
  showProblem(message) {
    byId("problem").hidden = message === undefined;
    byId("problem").textContent = message ?? "";
    const [, path, line] = message?.match(/([\w/]+\.(?:lua|csv)):(\d+)/) ?? [];
    const faulty = this.#sheets.find((sheet) => sheet.path === path);
    if (faulty) this.#show(faulty);
    for (const sheet of this.#sheets) sheet.markLine(sheet === faulty ? Number(line) : undefined);
  }

  /** @param {Sheet} shown */
  #show(shown) {
    this.#shown = shown;
    for (const sheet of this.#sheets) {
      sheet.panel.hidden = sheet !== shown;
      sheet.tab.ariaCurrent = String(sheet === shown);
    }
  }
}
