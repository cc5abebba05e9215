// The map: a click selects, dragging an entity moves it, dragging the ground or a crowd pans, and the wheel zooms.
import { commit, preview, send } from "../server.js";
import { currentState, select, update } from "../store.js";
import { CLICK_SLACK, followDrag } from "./gestures.js";
import { afterDrawing, format, view } from "./kit.js";
import { MOST_TOKENS, TOKEN_RADIUS, entitiesInSight, fitCamera, paint } from "./paint.js";

/** @import {Camera, Entity, Sizes} from "../types.js" */
/** @import {Point, Scene} from "./paint.js" */

const MOST_DISPLAYS = 12;
const GRAB_PIXELS = TOKEN_RADIUS + CLICK_SLACK;
/** More than so many entities within so many pixels leave no ground to take hold of. */
const CROWD = { count: 4, pixels: 4 * GRAB_PIXELS };

/**
 * @param {MouseEvent} event
 * @param {Camera} camera
 * @returns {Point}
 */
function pointedAt(event, camera) {
  const box = /** @type {Element} */ (event.target).getBoundingClientRect();
  return {
    x: camera.x + (event.clientX - box.left - box.width / 2) / camera.scale,
    y: camera.y - (event.clientY - box.top - box.height / 2) / camera.scale,
  };
}

/**
 * Nearest first.
 * @param {Entity[]} entities
 * @param {Point} point
 * @param {number} reach
 */
function entitiesNear(entities, point, reach) {
  const distance = (/** @type {Entity} */ { x, y }) => Math.hypot(x - point.x, y - point.y);
  return entities.filter((entity) => distance(entity) < reach).sort((one, other) => distance(one) - distance(other));
}

/**
 * In a crowd only the selected entity can be dragged, so a click comes first.
 * @param {PointerEvent} press
 */
function onpointerdown(press) {
  const { camera, entities, may, query } = currentState();
  if (!camera || press.button !== 0) return;
  const point = pointedAt(press, camera);
  const inSight = entitiesInSight(entities, camera, /** @type {Element} */ (press.target));
  const around = entitiesNear(inSight, point, CROWD.pixels / camera.scale);
  const touched = entitiesNear(around, point, GRAB_PIXELS / camera.scale);
  const isCrowd = inSight.length > MOST_TOKENS || around.length > CROWD.count;
  const grabbed = touched.find(({ id }) => id === query.selected) ?? (isCrowd ? null : touched[0]);
  const click = () => touched.length > 0 && select(touched[0].id);
  followDrag(press, { click, ...(grabbed && may.edit ? moving(grabbed, camera) : panning(camera)) });
}

/** @param {Camera} camera */
function panning(camera) {
  const move = (/** @type {Point} */ by) =>
    update({ camera: { ...camera, x: camera.x - by.x / camera.scale, y: camera.y - by.y / camera.scale } });
  return { move, cancel: () => update({ camera }) };
}

/**
 * @param {Entity} entity
 * @param {Camera} camera
 */
function moving(entity, camera) {
  const label = `Move ${entity.name}`;
  const decimals = Math.min(6, Math.max(0, Math.round(Math.log10(camera.scale))));
  const shifted = (/** @type {number} */ from, /** @type {number} */ pixels) =>
    Number((from + pixels / camera.scale).toFixed(decimals));
  const edit = (/** @type {Point} */ by) => ({
    kind: "move",
    entity: entity.id,
    x: shifted(entity.x, by.x),
    y: shifted(entity.y, by.y),
  });
  const move = (/** @type {Point} */ by) => {
    select(entity.id);
    preview(label, edit(by));
  };
  return { move, drop: (/** @type {Point} */ by) => commit(label, edit(by)), cancel: () => send("cancel") };
}

/** @param {WheelEvent} event */
function onwheel(event) {
  const { camera } = currentState();
  event.preventDefault();
  if (!camera) return;
  const fixed = pointedAt(event, camera);
  const scale = Math.min(1e4, Math.max(1e-6, camera.scale * Math.exp(-event.deltaY / 500)));
  const ratio = camera.scale / scale;
  update({ camera: { x: fixed.x + (camera.x - fixed.x) * ratio, y: fixed.y + (camera.y - fixed.y) * ratio, scale } });
}

addEventListener("resize", () => {
  const { camera } = currentState();
  update({ camera: camera && { ...camera } });
});

const Displays = view((/** @type {{entities: Entity[], selected: number}} */ { entities, selected }) => {
  const rank = (/** @type {Entity} */ { id }) => (id === 0 || id === selected ? 0 : 1);
  const owners = entities.filter(({ displays }) => displays?.some(({ isVisible }) => isVisible));
  const lines = owners
    .sort((one, other) => rank(one) - rank(other))
    .slice(0, MOST_DISPLAYS)
    .flatMap((owner) =>
      (owner.displays ?? []).filter(({ isVisible }) => isVisible).map((display) => ({ owner, display })),
    );
  return m(
    "ul#displays",
    lines
      .slice(0, MOST_DISPLAYS)
      .map(({ owner, display }) =>
        m("li", { key: display.key }, [
          m("span.faint", owner.id > 0 ? `${owner.name} ${display.kind} ` : `${display.kind} `),
          [display.text, ...Object.entries(display.values).map(([name, value]) => `${name} ${format(value)}`)].join(
            " ",
          ),
        ]),
      ),
  );
});

/** It takes `sizes` only to be painted again when they change. */
export const WorldMap = view((/** @type {Scene & {camera: Camera | null, sizes: Sizes}} */ { camera, ...scene }) => {
  const repaint = (/** @type {HTMLCanvasElement} */ canvas) => {
    if (camera) paint(canvas, scene, camera);
    else if (scene.entities.length > 0) update({ camera: fitCamera(scene.entities, canvas) });
  };
  return m("section#map", [
    m("canvas[role=img][aria-label=Map]", { onpointerdown, onwheel, ...afterDrawing(repaint) }),
    m(Displays, { entities: scene.entities, selected: scene.selected }),
    m("button", { title: "Show every entity", onclick: () => update({ camera: null }) }, "Fit"),
  ]);
});
