// One buff at work on one entity.
using System;
using System.Collections.Generic;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>
    /// A handle of a buff on an entity. Once the buff has finished, a change is refused as <see cref="Refusal.Gone"/>,
    /// and a read soon throws <see cref="ErrorCode.Stale"/>.
    /// </summary>
    public readonly unsafe struct Buff : IEquatable<Buff>
    {
        private readonly World? world;

        internal Buff(World world, rpg_effect_id id) => (this.world, Id) = (world, id);

        /// <summary>Its id, for the functions of <see cref="Api"/>.</summary>
        public rpg_effect_id Id { get; }

        /// <summary>Whether it has not yet finished. False once its world is disposed.</summary>
        public bool IsValid => Handles.IsLive(world, Id.index, Id.generation);

        /// <summary>Whether it is at work, and not dormant.</summary>
        public bool IsActive => Inspect().active != 0;

        /// <summary>The name of its definition.</summary>
        public string Name
        {
            get
            {
                using var call = new Call(world);
                return call.Word(Inspect().name)!;
            }
        }

        /// <summary>The entity that has it.</summary>
        public Entity Owner => new Entity(world!, Inspect().owner);

        /// <summary>The entity that applied it, or null.</summary>
        public Entity? Source
        {
            get
            {
                using var call = new Call(world);
                return call.Entity(Inspect().source);
            }
        }

        /// <summary>Its stacks.</summary>
        public int Stacks => Inspect().stacks;

        /// <summary>The seconds that are left; null if it is permanent.</summary>
        public double? Remaining => ToOptional(Inspect().remaining);

        /// <summary>The points that its shield has left; null if it has none.</summary>
        public double? Shield => ToOptional(Inspect().shield);

        /// <summary>One of its params.</summary>
        /// <exception cref="KeyNotFoundException">It has no such param.</exception>
        public double this[string parameter]
        {
            get
            {
                using var call = new Call(world);
                rpg_name wanted = call.Name(parameter);
                rpg_effect_info info = Inspect();
                for (nuint i = 0; i < info.param_count; i++)
                {
                    if (Call.Same(info.param_names[i], wanted))
                    {
                        return ToDouble(info.@params[i]);
                    }
                }
                throw new KeyNotFoundException($"The buff '{Name}' has no param '{parameter}'.");
            }
        }

        /// <summary>Whether both are handles of the same buff.</summary>
        public static bool operator ==(Buff left, Buff right) => left.Equals(right);

        /// <summary>Whether they are not.</summary>
        public static bool operator !=(Buff left, Buff right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Buff other) =>
            world == other.world && Id.index == other.Id.index && Id.generation == other.Id.generation;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Buff other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Id.index, Id.generation);

        /// <inheritdoc/>
        public override string ToString() => IsValid ? Name : "(no buff)";

        /// <summary>Its text for players, with its present numbers, in a locale such as <c>"de"</c>.</summary>
        public string Describe(string? locale = null)
        {
            using var call = new Call(world);
            rpg_line line;
            call.Check(rpg_describe_effect(call.World, Id, call.Text(locale), &line));
            return call.Sentence(line.text)!;
        }

        /// <summary>Adds stacks, or takes them if the count is negative. At 0 the buff is consumed.</summary>
        public Result AddStacks(int count)
        {
            using var call = new Call(world);
            return call.Check(rpg_add_stacks(call.World, Id, count));
        }

        /// <summary>Sets the seconds that are left. Null makes it permanent.</summary>
        public Result SetRemaining(double? seconds)
        {
            using var call = new Call(world);
            return call.Check(rpg_set_remaining(call.World, Id, ToFixed(seconds)));
        }

        /// <summary>Ends it.</summary>
        public Result Remove() => Handles.Remove(world, Id.index, Id.generation);

        private rpg_effect_info Inspect()
        {
            using var call = new Call(world);
            rpg_effect_info info;
            call.Check(rpg_inspect_effect(call.World, Id, &info));
            return info;
        }
    }
}
