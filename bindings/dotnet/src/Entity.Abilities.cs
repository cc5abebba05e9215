// Using, learning and listing abilities.
using System;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>
    /// What an ability is used on. An <see cref="Entity"/> or a <see cref="Position"/> converts to it.
    /// </summary>
    public readonly struct AbilityTarget
    {
        private readonly Entity entity;
        private readonly Position? point;

        private AbilityTarget(Entity entity, Position? point) => (this.entity, this.point) = (entity, point);

        /// <summary>An entity as the target.</summary>
        public static implicit operator AbilityTarget(Entity entity) => new AbilityTarget(entity, null);

        /// <summary>A point as the target.</summary>
        public static implicit operator AbilityTarget(Position point) => new AbilityTarget(default, point);

        internal rpg_target ToNative(in Call call) => point.HasValue
            ? new rpg_target { is_point = 1, point = ToPoint(point.Value) }
            : new rpg_target { entity = call.Id(entity) };
    }

    /// <summary>An entity's ability as it was when it was read: what a button shows.</summary>
    public readonly struct AbilityInfo
    {
        private readonly rpg_ability_info info;

        internal AbilityInfo(in Call call, rpg_ability_info info) =>
            (this.info, Name, Blocker) = (info, call.Word(info.name)!, call.Word(info.blocker));

        /// <summary>The name of its definition.</summary>
        public string Name { get; }

        /// <summary>Whether it could be used, whatever the target.</summary>
        public Result Readiness => new Result((Refusal)info.readiness);

        /// <summary>The flag that blocks it, or null.</summary>
        public string? Blocker { get; }

        /// <summary>Its level; null unless it is one that must be learned.</summary>
        public double? Level => ToOptional(info.level);

        /// <summary>The charges that are left.</summary>
        public double Charges => ToDouble(info.charges);

        /// <summary>The charges that it can hold.</summary>
        public double MaxCharges => ToDouble(info.max_charges);

        /// <summary>The seconds that a whole charge takes.</summary>
        public double Cooldown => ToDouble(info.cooldown);

        /// <summary>The seconds until the next charge.</summary>
        public double ReadyIn => ToDouble(info.ready_in);

        /// <summary>Whether it is being cast or channelled.</summary>
        public bool IsCasting => info.is_casting != 0;

        /// <summary>Whether it is a toggle that is on.</summary>
        public bool IsOn => info.is_on != 0;
    }

    public readonly unsafe partial struct Entity
    {
        /// <summary>Uses an ability, starts to cast it, or switches it off.</summary>
        public Result UseAbility(string ability, AbilityTarget target = default)
        {
            using var call = new Call(Owner);
            rpg_target native = target.ToNative(call);
            return call.Check(rpg_use_ability(call.World, Id, call.Name(ability), &native, null));
        }

        /// <summary>Refuses as <see cref="UseAbility"/> would, and changes nothing.</summary>
        public Result CanUseAbility(string ability, AbilityTarget target = default)
        {
            using var call = new Call(Owner);
            rpg_target native = target.ToNative(call);
            return call.Check(rpg_can_use_ability(call.World, Id, call.Name(ability), &native, null));
        }

        /// <summary>Ends the cast or channel in progress.</summary>
        public Result Interrupt(string? reason = null)
        {
            using var call = new Call(Owner);
            return call.Check(rpg_interrupt(call.World, Id, call.Text(reason)));
        }

        /// <summary>Sets the level of an ability that must be learned. Level 0 forgets it.</summary>
        public Result LearnAbility(string ability, double level = 1)
        {
            using var call = new Call(Owner);
            return call.Check(rpg_learn_ability(call.World, Id, call.Name(ability), ToFixed(level)));
        }

        /// <summary>Gives back every charge of an ability or a shared cooldown.</summary>
        public Result ResetCooldown(string name)
        {
            using var call = new Call(Owner);
            return call.Check(rpg_reset_cooldown(call.World, Id, call.Name(name)));
        }

        /// <summary>The state of one ability.</summary>
        public AbilityInfo InspectAbility(string ability)
        {
            using var call = new Call(Owner);
            rpg_ability_info info;
            call.Check(rpg_inspect_ability(call.World, Id, call.Name(ability), &info));
            return new AbilityInfo(call, info);
        }

        /// <summary>Those that it has learned and those that are open to all, in order of definition.</summary>
        public ArraySegment<AbilityInfo> ListAbilities(AbilityInfo[]? buffer = null)
        {
            using var call = new Call(Owner);
            rpg_ability_list list;
            call.Check(rpg_list_abilities(call.World, Id, &list));
            ArraySegment<AbilityInfo> abilities = Call.Segment(buffer, list.count);
            for (int i = 0; i < abilities.Count; i++)
            {
                abilities[i] = new AbilityInfo(call, list.items[i]);
            }
            return abilities;
        }
    }
}
