// Asks the compiler for the C API's structs, enums and functions, so that the binding repeats no layout or signature.
//
//   node describe_api.js EMCC
//
// Writes api.c, which puts the description into the module as JSON, and exports.txt: the functions that src/ names.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** @import {Api} from "../src/wasm/codecs.js" */
/** @typedef {{kind: string, name: string, type: {qualType: string}, value?: string, inner?: Declaration[]}} Declaration */

const binding = fileURLToPath(new URL("..", import.meta.url));

/** @param {string} option makes Clang print what it has read */
function dump(option) {
  const includes = ["../../engine/include", "../runtime/include"].map((folder) => `-I${path.join(binding, folder)}`);
  const words = ["-fsyntax-only", ...includes, "-Xclang", option, "-xc", path.join(binding, "native/callbacks.h")];
  return execFileSync(process.argv[2], words, { encoding: "utf8", maxBuffer: Infinity });
}

/** @returns {Api["structs"]} */
function describeStructs() {
  const layouts = dump("-fdump-record-layouts-complete").matchAll(/^ +0 \| struct (rpg_\w+)\n([^]*?)\[sizeof=(\d+)/gm);
  return Object.fromEntries(
    Array.from(layouts, ([, name, body, size]) => {
      // The members of a nested struct are indented further.
      const lines = body.matchAll(/(\d+) \| {3}(?:struct |enum )?(\S.*) (\w+)$/gm);
      const members = Array.from(lines, ([, offset, type, member]) => ({ name: member, type, offset: Number(offset) }));
      return [name, { size: Number(size), members }];
    }),
  );
}

/**
 * @param {Declaration} declaration
 * @param {string} kind
 */
function partsOf(declaration, kind) {
  return (declaration.inner ?? []).filter((part) => part.kind === kind);
}

/**
 * Each constant's word, at the index of its value: "at_least" for RPG_OP_AT_LEAST.
 * @param {Declaration} declaration
 */
function describeEnum(declaration) {
  const constants = partsOf(declaration, "EnumConstantDecl");
  const [first, second] = constants.map((constant) => constant.name.split("_"));
  const shared = first.findIndex((part, index) => part !== second[index]);
  const words = [];
  let value = 0;
  for (const constant of constants) {
    value = Number(constant.inner?.[0].value ?? value);
    words[value++] = constant.name.split("_").slice(shared).join("_").toLowerCase();
  }
  return words;
}

/** @param {Declaration} declaration */
function describeFunction(declaration) {
  return {
    result: declaration.type.qualType.split("(")[0].trim(),
    parameters: partsOf(declaration, "ParmVarDecl").map(({ name, type }) => ({ name, type: type.qualType })),
  };
}

/** The names that the binding's source has in quotes, or calls as members. */
function namesInUse() {
  const files = fs.readdirSync(path.join(binding, "src"), { recursive: true }).filter((file) => file.endsWith(".js"));
  const source = files.map((file) => fs.readFileSync(path.join(binding, "src", file), "utf8")).join("");
  return new Set(source.match(/(?<=[".])rpg_\w+/g));
}

const unit = JSON.parse(dump("-ast-dump=json"));
const used = namesInUse();
const enums = partsOf(unit, "EnumDecl").filter(({ name }) => name?.startsWith("rpg_"));
const functions = partsOf(unit, "FunctionDecl").filter(({ name }) => used.has(name) || name.startsWith("rpg_default_"));

/** @type {Api} */
const api = {
  structs: describeStructs(),
  enums: Object.fromEntries(enums.map((declaration) => [declaration.name, describeEnum(declaration)])),
  functions: Object.fromEntries(functions.map((declaration) => [declaration.name, describeFunction(declaration)])),
};
fs.writeFileSync("api.c", `const char *rpg_js_api(void) { return ${JSON.stringify(JSON.stringify(api))}; }\n`);
const exported = ["calloc", "free", "rpg_js_api", ...Object.keys(api.functions)];
fs.writeFileSync("exports.txt", exported.map((name) => `_${name}\n`).join(""));
