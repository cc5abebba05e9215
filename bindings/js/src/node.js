// The package as Node sees it, whose `fetch` reads no files.
import { readFile } from "node:fs/promises";
import { loadEngine as loadFrom } from "./engine.js";

export * from "./index.js";

/** @type {typeof loadFrom} */
export async function loadEngine(source) {
  return loadFrom(source ?? (await readFile(new URL("rpg.wasm", import.meta.url))));
}
