// An entity's buffs and traits.
using System;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    public readonly unsafe partial struct Entity
    {
        /// <summary>
        /// Applies or refreshes a buff, for <paramref name="duration"/> seconds or else its own time.
        /// </summary>
        public Result<Buff> Apply(
            string buff,
            Entity? source = null,
            int stacks = 1,
            double? duration = null,
            ReadOnlySpan<(string Name, double Value)> parameters = default)
        {
            using var call = new Call(Owner);
            rpg_apply_def def = rpg_default_apply_def();
            def.source = call.Id(source);
            def.stacks = stacks;
            def.duration = ToFixed(duration);
            def.@params = call.NamedNumbers(parameters);
            rpg_effect_id id = default;
            return call.Check(rpg_apply(call.World, Id, call.Name(buff), &def, &id)).With(new Buff(call.Owner, id));
        }

        /// <summary>Whether it has a buff or trait with this name or tag.</summary>
        public bool Has(string nameOrTag)
        {
            using var call = new Call(Owner);
            byte has;
            call.Check(rpg_has(call.World, Id, call.Name(nameOrTag), &has));
            return has != 0;
        }

        /// <summary>The stacks of a buff, summed over its instances.</summary>
        public long Stacks(string buff)
        {
            using var call = new Call(Owner);
            long stacks;
            call.Check(rpg_stacks(call.World, Id, call.Name(buff), &stacks));
            return stacks;
        }

        /// <summary>The oldest instance of a buff, or null.</summary>
        public Buff? FindBuff(string buff)
        {
            using var call = new Call(Owner);
            rpg_effect_id id;
            call.Check(rpg_find_buff(call.World, Id, call.Name(buff), &id));
            return id.generation == 0 ? null : new Buff(call.Owner, id);
        }

        /// <summary>All its buffs, or those with a tag, oldest first.</summary>
        public ArraySegment<Buff> ListBuffs(string? tag = null, Buff[]? buffer = null)
        {
            using var call = new Call(Owner);
            rpg_effect_list list;
            call.Check(rpg_list_buffs(call.World, Id, call.OptionalName(tag), &list));
            ArraySegment<Buff> buffs = Call.Segment(buffer, list.count);
            for (int i = 0; i < buffs.Count; i++)
            {
                buffs[i] = new Buff(call.Owner, list.items[i]);
            }
            return buffs;
        }

        /// <summary>Removes every instance of a buff, and gives how many there were.</summary>
        public Result<int> RemoveBuff(string buff)
        {
            using var call = new Call(Owner);
            nuint finished = 0;
            return call.Check(rpg_remove_buff(call.World, Id, call.Name(buff), &finished)).With((int)finished);
        }

        /// <summary>Dispels the buffs with a tag, newest first, and gives how many.</summary>
        public Result<int> Dispel(string tag, uint most = uint.MaxValue, Entity? dispeller = null)
        {
            using var call = new Call(Owner);
            nuint finished = 0;
            return call.Check(rpg_dispel(call.World, Id, call.Name(tag), most, call.Id(dispeller), &finished))
                .With((int)finished);
        }

        /// <summary>Gives it a trait, which it has until every grant is removed.</summary>
        public Result<Handle> Grant(string trait, ReadOnlySpan<(string Name, double Value)> parameters = default)
        {
            using var call = new Call(Owner);
            rpg_grant_id id = default;
            return call.Check(rpg_grant(call.World, Id, call.Name(trait), call.NamedNumbers(parameters), &id))
                .With(new Handle(call.Owner, id.index, id.generation));
        }

        /// <summary>Removes every grant of a trait.</summary>
        public Result Revoke(string trait)
        {
            using var call = new Call(Owner);
            return call.Check(rpg_revoke(call.World, Id, call.Name(trait), null));
        }
    }
}
