// Finds the samples of a page.
import fs from "node:fs";

/**
 * A block's `name` is that of the file which the comment on its first line gives.
 * @param {string} file
 */
export function readBlocks(file) {
  const blocks = fs.readFileSync(file, "utf8").matchAll(/^```(.*)\n([^]*?)^```$/gm);
  return Array.from(blocks, ([, kind, text]) => ({
    kind,
    text,
    name: text.match(/^(?:--|\/\/|<!--) (\w+\.\w+)/)?.[1],
  }));
}
