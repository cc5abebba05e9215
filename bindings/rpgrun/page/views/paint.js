// Paints the map. The world's y points up.
import { findEntity } from "../state.js";
import { colourOf } from "./kit.js";

/** @import {Aura, Camera, Entity} from "../types.js" */
/** @typedef {{entities: Entity[], auras: Aura[], selected: number}} Scene */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{pen: CanvasRenderingContext2D, width: number, height: number, project: (point: Point) => Point}} Sheet */

export const TOKEN_RADIUS = 9;
/** Beyond this many in sight, entities are plain dots. */
export const MOST_TOKENS = 150;
const DOT_SIZE = 2;
const MOST_AURAS = 300;
const DEAD_COLOUR = "#555d6b";

/**
 * @param {Entity[]} entities
 * @param {HTMLCanvasElement} canvas
 * @returns {Camera}
 */
export function fitCamera(entities, canvas) {
  const placed = entities.length > 1 ? entities.slice(1) : [{ x: 0, y: 0 }];
  const [across, up] = /** @type {const} */ (["x", "y"]).map((axis) => {
    const low = placed.reduce((least, entity) => Math.min(least, entity[axis]), Infinity);
    const high = placed.reduce((most, entity) => Math.max(most, entity[axis]), -Infinity);
    return { middle: (low + high) / 2, span: 1.1 * (high - low) + 12 };
  });
  const scale = Math.min(canvas.clientWidth / across.span, canvas.clientHeight / up.span);
  return { x: across.middle, y: up.middle, scale: scale || 1 };
}

/**
 * @param {Entity[]} entities
 * @param {Camera} camera
 * @param {Element} canvas
 */
export function entitiesInSight(entities, camera, { clientWidth, clientHeight }) {
  const [across, up] = [clientWidth, clientHeight].map((pixels) => (pixels / 2 + TOKEN_RADIUS) / camera.scale);
  return entities.filter(({ id, x, y }) => id > 0 && Math.abs(x - camera.x) < across && Math.abs(y - camera.y) < up);
}

/**
 * @param {Sheet} sheet
 * @param {Camera} camera
 */
function paintGrid({ pen, width, height, project }, camera) {
  const units = 10 ** Math.ceil(Math.log10(16 / camera.scale));
  const gap = units * camera.scale;
  const origin = project({ x: 0, y: 0 });
  pen.fillStyle = "#1b202a";
  for (let x = origin.x % gap; x < width; x += gap) pen.fillRect(Math.round(x), 0, 1, height);
  for (let y = origin.y % gap; y < height; y += gap) pen.fillRect(0, Math.round(y), width, 1);
  pen.fillStyle = "#2b3240";
  pen.fillRect(Math.round(origin.x), 0, 1, height);
  pen.fillRect(0, Math.round(origin.y), width, 1);
  pen.fillStyle = "#8791a3";
  pen.fillText(`grid: ${units}`, 10, height - 10);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} centre
 * @param {number} radius
 */
function traceCircle(pen, { x, y }, radius) {
  pen.beginPath();
  pen.arc(x, y, Math.max(0, radius), 0, 2 * Math.PI);
}

/**
 * @param {Sheet} sheet
 * @param {Scene} scene
 * @param {Camera} camera
 */
function paintAuras({ pen, width, height, project }, { entities, auras }, camera) {
  let painted = 0;
  for (const aura of auras) {
    const carrier = findEntity(entities, aura.carrier);
    if (!carrier) continue;
    const centre = project(carrier);
    const radius = aura.radius * camera.scale;
    if (Math.abs(centre.x - width / 2) > width / 2 + radius) continue;
    if (Math.abs(centre.y - height / 2) > height / 2 + radius) continue;
    if (++painted > MOST_AURAS) return;
    traceCircle(pen, centre, radius);
    pen.fillStyle = `${colourOf(carrier.team)}14`;
    pen.strokeStyle = `${colourOf(carrier.team)}70`;
    pen.fill();
    pen.stroke();
  }
}

/**
 * @param {Sheet} sheet
 * @param {Entity} entity
 * @param {{left: number, right: number, y: number}[]} labels Those painted so far.
 */
function paintToken({ pen, project }, entity, labels) {
  const { x, y } = project(entity);
  traceCircle(pen, { x, y }, TOKEN_RADIUS);
  pen.fillStyle = entity.alive ? colourOf(entity.team) : DEAD_COLOUR;
  pen.fill();
  if (entity.gauge >= 0 && entity.alive) {
    pen.fillRect(x - 13, y - 20, 26 * entity.gauge, 3);
    pen.fillStyle = DEAD_COLOUR;
    pen.fillRect(x - 13 + 26 * entity.gauge, y - 20, 26 * (1 - entity.gauge), 3);
  }
  const half = pen.measureText(entity.name).width / 2;
  const isFree = (/** @type {number} */ line) =>
    labels.every((other) => Math.abs(other.y - line) > 12 || other.left > x + half + 2 || other.right < x - half - 2);
  const line = [y + 26, y - 26, y + 40].find(isFree);
  if (line === undefined) return;
  labels.push({ left: x - half, right: x + half, y: line });
  pen.fillStyle = entity.alive ? "#dfe4ec" : "#8791a3";
  pen.fillText(entity.name, x - half, line);
}

/**
 * As one pixel of an image.
 * @param {string} colour
 */
function pixelOf(colour) {
  const parts = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...parts, 255).buffer)[0];
}

/**
 * Pixel by pixel, since a rectangle for each would take most of a frame.
 * @param {Sheet} sheet
 * @param {Entity[]} entities
 */
function paintDots({ pen, project }, entities) {
  const { width, height } = pen.canvas;
  const image = pen.getImageData(0, 0, width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const ratio = devicePixelRatio; // each read of it is a call into the browser
  const size = Math.round(DOT_SIZE * ratio);
  /** @type {Record<string, number>} */
  const palette = {};
  for (const entity of entities) {
    const colour = entity.alive ? colourOf(entity.team) : DEAD_COLOUR;
    const pixel = (palette[colour] ??= pixelOf(colour));
    const { x, y } = project(entity);
    const left = Math.round(x * ratio - size / 2);
    const top = Math.round(y * ratio - size / 2);
    for (let row = Math.max(0, top); row < Math.min(height, top + size); row++) {
      for (let column = Math.max(0, left); column < Math.min(width, left + size); column++) {
        pixels[row * width + column] = pixel;
      }
    }
  }
  pen.putImageData(image, 0, 0);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 * @param {Camera} camera
 */
export function paint(canvas, scene, camera) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  const project = (/** @type {Point} */ { x, y }) => ({
    x: width / 2 + (x - camera.x) * camera.scale,
    y: height / 2 - (y - camera.y) * camera.scale,
  });
  const sheet = { pen, width, height, project };
  paintGrid(sheet, camera);
  paintAuras(sheet, scene, camera);

  const inSight = entitiesInSight(scene.entities, camera, canvas);
  const selected = findEntity(inSight, scene.selected);
  /** @type {Parameters<typeof paintToken>[2]} */
  const labels = [];
  if (inSight.length > MOST_TOKENS) paintDots(sheet, inSight);
  else for (const entity of inSight) if (entity !== selected) paintToken(sheet, entity, labels);
  if (!selected) return;
  paintToken(sheet, selected, labels);
  traceCircle(pen, project(selected), TOKEN_RADIUS + 3.5);
  pen.strokeStyle = "#fff";
  pen.lineWidth = 2;
  pen.stroke();
}
