---@meta _
-- The options of definitions. `./dev types` writes this file: do not edit it.

---@alias rpg.Operation "base"|"add"|"inc"|"more"|"final"|"at_least"|"at_most"|"set"

---The operations apply in the order listed here.
---@class rpg.Operands
---@field base? rpg.Formula Replaces the base.
---@field add? rpg.Formula Summed.
---@field inc? rpg.Formula Summed, then multiplies as 1 + inc.
---@field more? rpg.Formula Each multiplies as 1 + more.
---@field final? rpg.Formula Added after multiplying.
---@field at_least? rpg.Formula The highest counts.
---@field at_most? rpg.Formula The lowest counts.
---@field set? rpg.Formula Replaces the result. The only operation on a flag.

---@class rpg.StatOptions
---@field base? rpg.Formula Default 0.
---@field min? rpg.Formula
---@field max? rpg.Formula
---@field round? "none"|"floor"|"ceil"|"nearest"
---@field tags? rpg.Tags For modifiers that name a tag.
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.FlagOptions
---@field base? rpg.Formula Default false.
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.ResourceOptions
---@field max? rpg.Formula Without it the resource is unbounded, and starts at 0.
---@field start? number Default: full.
---@field regen? rpg.Formula Per second, for the living.
---@field life? boolean Damage drains it, and at 0 the entity dies.
---@field on_max_change? "clamp"|"ratio"|"shift" Keep the value, keep the share, or move by as much.
---@field each? string|boolean Only entities with this tag have it.
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.DamageTypeOptions
---@field scale? string The source's stat that scales damage of this type.
---@field taken? rpg.Formula What the target takes, given `amount` and `source.NAME`.
---@field tags? rpg.Tags That a part of this type has beside its name, such as `"elemental"`.
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.Trigger
---@field on? string An event. None: an ongoing rule, which triggers when its conditions turn true.
---@field when? rpg.Condition|rpg.Condition[]
---@field busy? "drop"|"parallel"|"restart"|"queue" For a trigger while a run waits. Default: ongoing rules drop.
---@field loop? boolean An ongoing rule triggers again, the tick after a run ends, if the conditions hold.
---@field on_load? "restart"|"drop" What loading a save does with a run that was waiting.

---@class rpg.RuleOptions: rpg.Trigger
---@field each? string|boolean Entities with this tag, or all. None: the world, or any subject of the event.
---@field run fun(e: rpg.Entity, ev: rpg.Event)
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.EffectRule: rpg.Trigger
---@field name? string For messages.
---@field run fun(e: rpg.Entity, ev: rpg.Event, self: rpg.Effect)

---Changes to an event before it lands, in the order listed here. A formula that is "by part" is evaluated for each
---part of a hit: `amount` is that part, and `TYPE` in a name stands for its type.
---@class rpg.EventChanges
---@field roll? rpg.Formula|rpg.Formula[] By part: what `rpg.hit` starts from, or `{ low, high }`. Takes no `on`.
---@field tag? rpg.Tags Added to the hit or heal.
---@field convert? rpg.Formula By part: the share that turns into `type`, or into `TYPE`.
---@field extra? rpg.Formula By part: the share that is gained as that type.
---@field order? string|string[] Damage is converted on from each of these types to the later ones, and scaled as each.
---@field part? rpg.Formula By part: what it becomes.
---@field type? string Confines `roll` and `part` to this damage type; for `convert` and `extra`, the new one.
---@field amount? rpg.Formula What the whole hit or heal becomes, given `ev.amount`.
---@field duration? rpg.Formula Of the buff that is being received, given `ev.duration`.
---@field cancel? boolean Stops the hit, heal or buff.

---@class rpg.TriggeredDamage
---@field amount rpg.Formula
---@field tags? rpg.Tags
---@field type? string
---@field raw? boolean

---@class rpg.TriggeredHeal
---@field amount rpg.Formula
---@field tags? rpg.Tags

---@class rpg.TriggeredBuff
---@field buff string
---@field duration? rpg.Formula In place of the buff's own.
---@field stacks? rpg.Formula Default 1.
---@field params? table<string, rpg.Formula>

---What an effect does on an event of its owner: the changes, then the actions in the order listed here. Its formulas
---have `ev`, and read stats with the event's tags.
---@class rpg.EffectTrigger: rpg.EventChanges
---@field name? string For messages and explanations.
---@field on? string An event. For a step, the default is `"dealing_damage"`.
---@field when? rpg.Formula
---@field chance? rpg.Formula From 0 to 1.
---@field cooldown? rpg.Formula Seconds. It is the owner's, and outlasts the effect.
---@field to? "owner"|"source"|"target" Who gets `damage`, `heal`, `apply` and `emit`. Default `"owner"`.
---@field damage? rpg.Formula|rpg.TriggeredDamage
---@field heal? rpg.Formula|rpg.TriggeredHeal
---@field apply? string|rpg.TriggeredBuff A buff.
---@field emit? string A declared event, with this one's `source` and `target` as its fields.
---@field run? rpg.Hook

---@class rpg.ShieldOptions
---@field amount? rpg.Formula Points of its own; a buff is consumed with them.
---@field resource? string In their place: this pays, as far as it can.
---@field share? number Of each hit, for a resource. Default 1.
---@field type? string Only damage of this type.

---@class rpg.PeriodicDamage
---@field amount rpg.Formula
---@field type? string
---@field tags? rpg.Tags

---@class rpg.AuraOptions
---@field buff string Kept on each living entity in range, with the carrier as source.
---@field radius rpg.Formula
---@field affects? "allies"|"enemies"|"all"|"neutral" By their relation to the carrier, which is its own ally.
---@field linger? number Seconds for which one that leaves keeps the buff.
---@field each? string|boolean Only entities with this tag.
---@field params? table<string, rpg.Formula> The buff's, evaluated on the carrier.

---What buffs, traits, items and affixes share.
---@class rpg.EffectOptions: rpg.Hooks
---@field modifiers? rpg.Modifier[] In force while the effect is active.
---@field params? table<string, number|rpg.Range> For formulas and `self.params`. An affix's may be ranges.
---@field tags? rpg.Tags
---@field when? rpg.Formula The effect is dormant while this is false.
---@field immune? rpg.Tags Refuses buffs with these tags.
---@field shield? rpg.Formula|rpg.ShieldOptions Absorbs damage.
---@field period? rpg.Formula Seconds between firings: `damage`, `heal`, then `on_tick`.
---@field damage? rpg.Formula|rpg.PeriodicDamage Raw, and tagged `periodic`.
---@field heal? rpg.Formula
---@field partial? boolean Expiry between two firings fires once more, for the share of a period that has passed.
---@field aura? rpg.AuraOptions
---@field steps? rpg.EffectTrigger[] Changes to a hit, heal or buff before it lands.
---@field triggers? rpg.EffectTrigger[] Responses to events, which need no function.
---@field watch? table<string, fun(self: rpg.Effect, new: any, old: any)> By the name of the owner's value.
---@field rules? rpg.EffectRule[] On the owner. Their runs end with the effect.
---@field priority? number Hooks run highest first, then oldest first. Default 0.
---@field reentrant? boolean Whether a hook may run inside itself.
---@field predictable? boolean `on_equipped` and `on_unequipped` run in a what-if too, and may grant and revoke.

---@class rpg.BuffOptions: rpg.EffectOptions
---@field duration? rpg.Formula Seconds. None: permanent.
---@field strength? rpg.Formula What the buffs of a group are compared by.
---@field max_stacks? rpg.Formula Default 1. With `instances = "many"`, the most instances.
---@field instances? "one"|"per_source"|"many"
---@field refresh? "longest"|"restart"|"keep"|"extend"|"pandemic" What applying again does to the time left.
---@field reset_period? boolean Applying again starts the period afresh.
---@field keep_on_death? boolean
---@field live? boolean Reads `source.NAME` afresh each tick, not once when applied.
---@field ends_with_source? boolean It is removed when its source dies or despawns.
---@field expire? "all"|"one" `"one"` drops a stack and starts the duration again.
---@field group? string Only the strongest of a group acts; the others are dormant.
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.TraitOptions: rpg.EffectOptions
---@field each? string|boolean Entities with this tag, or all, always have it.
---@field group? string Of the traits in one, `each` gives an entity only the last declared that selects it.
---@field pieces? string|string[] Bases or affixes. It is granted while enough of them are worn.
---@field pieces_needed? integer How many different `pieces` are enough. Default: all.
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.ItemOptions: rpg.EffectOptions
---@field slot? string
---@field max_prefixes? integer Default 3.
---@field max_suffixes? integer Default 3.
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.AffixOptions: rpg.EffectOptions
---@field kind? "prefix"|"suffix"
---@field group? string An item rolls one affix of a group. Default: its own name.
---@field level? number The lowest item level that rolls it. Default 1.
---@field max_level? number
---@field weight? number|{ [1]: string, [2]: number }[] Default 100. In a list, the first tag that the item has decides.
---@field text? string Its line of the tooltip, with `{formula}`s.
---@field label? string Its name for players.

---Each number is a formula on the caster, and the base of a stat that is read with the ability's tags.
---@class rpg.AbilityOptions
---@field tags? rpg.Tags For `only`, and for modifiers such as `{ tag = "cooldown.fire", inc = -0.1 }`.
---@field cost? table<string, rpg.Formula> By resource. Paid when it takes effect.
---@field cooldown? rpg.Formula Seconds for a charge to come back.
---@field charges? rpg.Formula Default 1.
---@field shares? string|string[] Cooldowns, or other abilities, of which it takes a charge too.
---@field cast_time? rpg.Formula Seconds before it takes effect.
---@field channel_time? rpg.Formula Seconds for which it then goes on.
---@field channel_period? rpg.Formula Seconds between calls of `on_channel`. Default 1.
---@field range? rpg.Formula The greatest distance to its target. Default: any.
---@field when? rpg.Formula It is unavailable while this is false.
---@field blocked_by? string|string[] Flags. While one is true, it cannot be started.
---@field interrupted_by? string|string[] Flags that block it, and end its cast or channel too.
---@field toggle? string A buff that using it puts on, and using it again takes off.
---@field learned? boolean Only those who have learned it can use it. Its formulas can read `NAME_level`.
---@field on_use? fun(caster: rpg.Entity, target: rpg.Target) It takes effect.
---@field on_channel? fun(caster: rpg.Entity, target: rpg.Target)
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.CooldownOptions
---@field duration rpg.Formula Seconds for a charge to come back.
---@field charges? rpg.Formula Default 1.
---@field tags? rpg.Tags
---@field starts_with_cast? boolean As a global cooldown does. Otherwise it starts when the ability takes effect.
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.DisplayOptions
---@field kind? string The host's own word. Default `"hud"`.
---@field of? rpg.Entity Default: the world.
---@field text? string With `{formula}`, `{formula:.1f}` and `{name}`.
---@field values? table<string, rpg.Formula>
---@field when? rpg.Formula It is visible while this is true.
---@field live? boolean False: evaluated once.
---@field audience? "all"|"owner"|"allies"|"enemies"

---@class rpg.VariableOptions
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.EventOptions
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.
