// JavaScript against C: the same output and checksums, and saves that go on alike in the other.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { engine, outputOf } from "./harness.js";

const c = (...words) => outputOf("./rpgrun", "--checksum", ...words);
const js = (...words) => outputOf("node", "play.js", "--checksum", ...words);
const lastLine = (output) => output.trimEnd().split("\n").at(-1);

test("the package is of the same release", () => {
  assert.match(outputOf("./rpgrun", "--version"), new RegExp(`^rpgrun ${engine.version}\\b`));
  assert.equal(JSON.parse(fs.readFileSync("node_modules/rpgrun/package.json", "utf8")).version, engine.version);
});

for (const scene of fs.readFileSync("tests/golden/scenes.txt", "utf8").trimEnd().split("\n")) {
  const [checksum, ...words] = scene.split(" ");
  test(`${words.join(" ")} prints what it does in C, and gives its golden checksum`, () => {
    const output = js(...words);
    assert.equal(output, c(...words));
    assert.equal(lastLine(output), checksum);
  });
}

for (const ticks of ["1", "500"]) {
  test(`a save of the arena at tick ${ticks} is the same from each, and goes on alike in the other`, () => {
    const arena = ["examples/arena.lua", "--seed", "3"];
    js(...arena, "--ticks", ticks, "--save", "js.json");
    c(...arena, "--ticks", ticks, "--save", "c.json");
    assert.equal(fs.readFileSync("js.json", "utf8"), fs.readFileSync("c.json", "utf8"));

    // With another seed, so that only the save can lead to this fight's end.
    const inC = c("examples/arena.lua", "--load", "js.json");
    assert.equal(js("examples/arena.lua", "--load", "c.json"), inC);
    assert.match(inC, /win after/);
    assert.notEqual(lastLine(inC), lastLine(c("examples/arena.lua")));
  });
}
