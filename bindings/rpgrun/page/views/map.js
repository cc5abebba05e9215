// The map: dragging an entity moves it, dragging the ground pans, and the wheel zooms.
import { commit, preview, send } from "../server.js";
import { ask, currentState, update } from "../store.js";
import { afterDrawing, format, view } from "./kit.js";
import { TOKEN_RADIUS, fitCamera, paint } from "./paint.js";

/** @import {Camera, Entity} from "../types.js" */
/** @import {Point, Scene} from "./paint.js" */

/** Pixels that the pointer may slip during a click. */
const CLICK_SLACK = 3;
const MOST_DISPLAYS = 12;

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
 * Of several in one place, the selected one.
 * @param {Point} point
 * @param {number} reach
 */
function entityNear(point, reach) {
  const { entities, query } = currentState();
  let nearest = null;
  for (const entity of entities) {
    const distance = Math.hypot(entity.x - point.x, entity.y - point.y);
    if (entity.id > 0 && (distance < reach || (distance === reach && entity.id === query.selected))) {
      [nearest, reach] = [entity, distance];
    }
  }
  return nearest;
}

/**
 * Follows a drag until it is dropped, or Escape takes it back.
 * @param {PointerEvent} press
 * @param {{move: (by: Point) => void, drop?: (by: Point) => void, cancel?: () => void}} gesture In pixels, y up.
 */
function followDrag(press, { move, drop, cancel }) {
  const following = new AbortController();
  const { signal } = following;
  /** @type {Point | null} */
  let moved = null;
  const end = (/** @type {boolean} */ isDropped) => {
    following.abort();
    if (moved && isDropped) drop?.(moved);
    else if (moved) cancel?.();
  };
  const follow = (/** @type {PointerEvent} */ event) => {
    const by = { x: event.clientX - press.clientX, y: press.clientY - event.clientY };
    if (moved || Math.hypot(by.x, by.y) > CLICK_SLACK) move((moved = by));
  };
  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", () => end(true), { signal });
  addEventListener("pointercancel", () => end(false), { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && end(false), { signal });
}

/** @param {PointerEvent} press */
function onpointerdown(press) {
  const { camera, status } = currentState();
  if (!camera || press.button !== 0) return;
  const entity = entityNear(pointedAt(press, camera), (TOKEN_RADIUS + CLICK_SLACK) / camera.scale);
  if (entity) ask({ selected: entity.id });
  if (!entity || status.replayTicks !== null) {
    const panned = (/** @type {Point} */ by) => ({
      x: camera.x - by.x / camera.scale,
      y: camera.y - by.y / camera.scale,
    });
    followDrag(press, { move: (by) => update({ camera: { ...camera, ...panned(by) } }) });
    return;
  }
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
  followDrag(press, {
    move: (by) => preview(label, edit(by)),
    drop: (by) => commit(label, edit(by)),
    cancel: () => send("cancel"),
  });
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

export const WorldMap = view((/** @type {Scene & {camera: Camera | null}} */ { camera, ...scene }) => {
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
