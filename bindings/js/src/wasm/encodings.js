// Decodes sheets for native/platform.c.

/** @import {Instance} from "./instance.js" */

/** @type {Record<string, string>} the code pages that the Encoding Standard knows by other labels */
const LABELS = { CP874: "windows-874", CP932: "shift_jis", CP936: "gbk", CP949: "euc-kr", CP950: "big5" };

/**
 * @param {string} name as iconv has it
 * @param {boolean} fatal
 */
function decoderOf(name, fatal) {
  return new TextDecoder(LABELS[name] ?? name, { fatal, ignoreBOM: true });
}

/**
 * As a stream, since some releases of Node read windows-1252 as ISO 8859-1 otherwise.
 * @param {TextDecoder} decoder
 * @param {Uint8Array} bytes
 */
function decodeAll(decoder, bytes) {
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

/**
 * The text before the first malformed byte.
 * @param {string} name
 * @param {Uint8Array} bytes
 */
function decodeStart(name, bytes) {
  let text;
  let isWhole = true;
  try {
    text = decodeAll(decoderOf(name, true), bytes);
  } catch {
    text = decodeAll(decoderOf(name, false), bytes).split("\ufffd", 1)[0];
    isWhole = false;
  }
  // No code page of Windows has a C1 control. TextDecoder gives one for a byte that it does not know.
  const unknown = name.startsWith("CP") ? text.search(/[\u0080-\u009f]/) : -1;
  return unknown < 0 ? { text, isWhole } : { text: text.slice(0, unknown), isWhole: false };
}

/** @param {Instance} instance */
export function encodingImports(instance) {
  return {
    /** @param {number} name */
    rpg_js_knows_encoding(name) {
      try {
        decoderOf(instance.textAt(name >>> 0), true);
        return true;
      } catch {
        return false;
      }
    },

    /** @param {number[]} signed the arguments, as WebAssembly passes them */
    rpg_js_decode(...signed) {
      const [name, input, count, output, size] = signed.map((word) => word >>> 0);
      const { bytes } = instance;
      const { text, isWhole } = decodeStart(instance.textAt(name), bytes.subarray(input, input + count));
      const { read, written } = new TextEncoder().encodeInto(
        text,
        bytes.subarray(output, output + instance.wordAt(size)),
      );
      instance.setWord(size, written);
      return isWhole && read === text.length;
    },
  };
}
