// What the tarball holds, and the samples of its README and of docs/javascript.md.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import * as rpgrun from "rpgrun";
import { outputOf } from "./harness.js";
import { readBlocks } from "./markdown.js";

const tarball = fs.readdirSync(".").find((name) => name.endsWith(".tgz"));

test("the whole package is at most 600 KB gzipped", (context) => {
  const { size } = fs.statSync(tarball);
  context.diagnostic(`${size} bytes`);
  assert.ok(size <= 600_000, `${size} bytes`);
});

test("it has the notice of each dependency", () => {
  for (const name of ["lua", "xxhash", "emscripten", "musl", "compiler-rt"]) {
    assert.match(fs.readFileSync(`node_modules/rpgrun/notices/${name}.txt`, "utf8"), /copyright/i, name);
  }
});

test("it has just the names that are kept for good", () => {
  const membersOf = (prototype) =>
    prototype === Object.prototype || prototype === Error.prototype
      ? []
      : [...Object.getOwnPropertyNames(prototype), ...membersOf(Object.getPrototypeOf(prototype))];
  const found = Object.entries(rpgrun).flatMap(([name, { prototype }]) => [
    `exports: ${name}`,
    ...membersOf(prototype ?? Object.prototype)
      .filter((member) => member !== "constructor" && member !== "bridge")
      .map((member) => `${name}: ${member}`),
  ]);
  const lines = fs.readFileSync("tests/surface/kept/javascript.txt", "utf8").trimEnd().split("\n");
  const kept = lines
    .map((line) => line.split(" "))
    .flatMap(([group, ...names]) => names.map((name) => `${group} ${name}`));
  assert.deepEqual(found.sort(), kept.sort());
});

test("the README's sample prints what it says", () => {
  const [sample, output] = readBlocks("node_modules/rpgrun/README.md");
  fs.writeFileSync("readme.js", sample.text);
  assert.equal(outputOf("node", "readme.js"), output.text);
});

test("a newcomer who follows the manual sees what it says", () => {
  // The clone, as `./dev js pack` leaves it. The page's shell blocks start in it, and share a shell.
  const clone = path.resolve("newcomer/rpgrun");
  const game = path.resolve("newcomer/game");
  fs.cpSync(tarball, path.join(clone, "build/js", tarball));
  let folder = clone;
  let printed;
  let first;
  const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" });

  const blocks = readBlocks("docs/javascript.md");
  for (const [index, { kind, text, name }] of blocks.entries()) {
    if (name) fs.writeFileSync(path.join(game, name), text);
    if (kind === "sh") {
      printed = run("bash", "-ec", `${text.replace(/^\.\/dev .*/gm, "")}\npwd >"${clone}/folder"`);
      folder = fs.readFileSync(`${clone}/folder`, "utf8").trim();
    } else if (kind === "js" && !name) {
      // It goes on from main.mjs, and is followed by what it prints.
      assert.equal(blocks[index + 1].kind, "text", text);
      fs.writeFileSync(path.join(game, "more.mjs"), fs.readFileSync(path.join(game, "main.mjs")) + text);
      printed = run("node", "more.mjs").slice(first.length);
    } else if (kind === "text") {
      assert.equal(printed, text);
      first ??= printed;
    } else assert.ok(name, `nothing runs this block: ${text}`);
  }
  assert.match(first, /hp 75/);
});
