// A game in TypeScript, for the compiler alone: the declarations accept right use, and refuse wrong use.
import { loadEngine, RpgError, type Buff, type Entity, type Item, type Notice, type Refusal } from "rpgrun";

using world = (await loadEngine()).createWorld({ seed: 1n, files: { "rules.lua": "" }, limits: { memory: 1 << 24 } });
const hero: Entity = world.spawn("hero", { values: { attack: 3 } });

const applied = hero.apply("burning", { stacks: 2 });
export const outcome: Buff | Refusal = applied.ok ? applied.value : applied.refusal;
export const worn: Item | undefined = hero.getItem("hand");
export const lives: Float32Array = world.getMany([hero], "hp", new Float32Array(1));
export const speeds: Float64Array = world.getMany([hero], "speed");
export const code = (error: unknown) => error instanceof RpgError && error.code === "script";
export const amount = (notice: Notice) => (notice.kind === "event" ? notice.event.amount : undefined);
world.addInput({ entity: hero, name: "cast", fields: { spell: "fireball" } });
world.addHostFunction("is_night", (entity: Entity) => entity.position.x > 0);

// @ts-expect-error: it may have been refused
applied.value.remove();
// @ts-expect-error: the option is `stacks`
hero.apply("burning", { stack: 2 });
// @ts-expect-error: there is no such operation
hero.modify([{ stat: "attack", operation: "times", value: 2 }]);
// @ts-expect-error: an assignment needs a value
world.addInput({ kind: "assignment", name: "gold" });
// @ts-expect-error: a host function cannot wait
world.addHostFunction("late", async () => 1);
// @ts-expect-error: a value is a number
export const text: string = hero.get("hp");
