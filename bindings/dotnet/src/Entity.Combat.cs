// Damage, healing and revival.
using System;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    public readonly unsafe partial struct Entity
    {
        /// <summary>Hits it, and gives the life that was removed.</summary>
        public Result<double> Damage(
            double amount, string? type = null, Entity? source = null, ReadOnlySpan<string> tags = default)
        {
            using var call = new Call(Owner);
            rpg_hit_def def = rpg_default_hit_def();
            def.amount = ToFixed(amount);
            def.type = call.OptionalName(type);
            def.source = call.Id(source);
            def.tags = call.Names(tags);
            long removed = 0;
            return call.Check(rpg_damage(call.World, Id, &def, &removed)).With(ToDouble(removed));
        }

        /// <summary>Heals it, and gives the life that was restored.</summary>
        public Result<double> Heal(double amount, Entity? source = null, ReadOnlySpan<string> tags = default)
        {
            using var call = new Call(Owner);
            rpg_heal_def def = rpg_default_heal_def();
            def.amount = ToFixed(amount);
            def.source = call.Id(source);
            def.tags = call.Names(tags);
            long restored = 0;
            return call.Check(rpg_heal(call.World, Id, &def, &restored)).With(ToDouble(restored));
        }

        /// <summary>Brings it back, with this much life or else all.</summary>
        public Result Revive(double? life = null)
        {
            using var call = new Call(Owner);
            return call.Check(rpg_revive(call.World, Id, ToFixed(life)));
        }
    }
}
