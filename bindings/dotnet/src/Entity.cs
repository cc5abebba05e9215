// An entity: who and where it is, its tags and its events.
using System;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>
    /// A handle of an entity, to be copied and kept freely. Once the entity is despawned, a change is refused as
    /// <see cref="Refusal.Gone"/>, and a read soon throws <see cref="ErrorCode.Stale"/>. A load makes every handle
    /// stale.
    /// </summary>
    public readonly unsafe partial struct Entity : IEquatable<Entity>
    {
        internal Entity(World owner, rpg_entity_id id) => (Owner, Id) = (owner, id);

        /// <summary>Its id, for the functions of <see cref="Api"/>.</summary>
        public rpg_entity_id Id { get; }

        /// <summary>
        /// Whether it is in a world: not despawned, though it may be dead. False once its world is disposed.
        /// </summary>
        public bool IsValid => Handles.IsLive(Owner, Id.index, Id.generation);

        /// <summary>Whether it is in a world, and not dead.</summary>
        public bool IsAlive => IsValid && Inspect().alive != 0;

        /// <summary>What scripts call <c>id</c>. It is the same on every peer, and after a load.</summary>
        public ulong Number => Inspect().number;

        /// <summary>What it was spawned as.</summary>
        public string Name
        {
            get
            {
                using var call = new Call(Owner);
                return call.Word(Inspect().name) ?? "";
            }
        }

        /// <summary>
        /// Ties it to an object of the game's, in notices and across saves. No two share one, and 0 is none.
        /// </summary>
        public ulong UserId
        {
            get => Inspect().user_id;
            set
            {
                using var call = new Call(Owner);
                call.Check(rpg_set_user_id(call.World, Id, value));
            }
        }

        /// <summary>Where it is.</summary>
        public Position Position
        {
            get
            {
                using var call = new Call(Owner);
                rpg_point point;
                call.Check(rpg_get_position(call.World, Id, &point));
                return ToPosition(point);
            }
            set
            {
                using var call = new Call(Owner);
                rpg_entity_id id = Id;
                rpg_point point = ToPoint(value);
                call.Check(rpg_set_positions(call.World, new rpg_entity_list { items = &id, count = 1 }, &point));
            }
        }

        internal World? Owner { get; }

        /// <summary>Whether both are handles of the same entity.</summary>
        public static bool operator ==(Entity left, Entity right) => left.Equals(right);

        /// <summary>Whether they are not.</summary>
        public static bool operator !=(Entity left, Entity right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Entity other) =>
            Owner == other.Owner && Id.index == other.Id.index && Id.generation == other.Id.generation;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Entity other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Id.index, Id.generation);

        /// <inheritdoc/>
        public override string ToString() => IsValid ? $"{Name} (id {Number})" : "(no entity)";

        /// <summary>Takes it out of the world.</summary>
        public Result Despawn()
        {
            using var call = new Call(Owner);
            return call.Check(rpg_despawn(call.World, Id));
        }

        /// <summary>Whether it has the tag, or one that is nested in it.</summary>
        public bool Is(string tag)
        {
            using var call = new Call(Owner);
            byte isTagged;
            call.Check(rpg_is(call.World, Id, call.Name(tag), &isTagged));
            return isTagged != 0;
        }

        /// <summary>Its tags, with their parents.</summary>
        public ArraySegment<string> ListTags(string[]? buffer = null)
        {
            using var call = new Call(Owner);
            return call.Words(Inspect().tags, buffer);
        }

        /// <summary>Adds a tag. The traits, resources and rules that select it follow.</summary>
        public Result AddTag(string tag)
        {
            using var call = new Call(Owner);
            return call.Check(rpg_add_tag(call.World, Id, call.Name(tag)));
        }

        /// <summary>Removes a tag, and those that are nested in it.</summary>
        public Result RemoveTag(string tag)
        {
            using var call = new Call(Owner);
            return call.Check(rpg_remove_tag(call.World, Id, call.Name(tag)));
        }

        /// <summary>
        /// Raises an event that a script has declared: hooks hear it now, and rules in the next tick.
        /// </summary>
        public Result Emit(string name, ReadOnlySpan<(string Name, Value Value)> fields = default)
        {
            using var call = new Call(Owner);
            rpg_emit_def def = rpg_default_emit_def();
            def.fields.items = call.Allocate<rpg_field>(fields.Length);
            foreach ((string field, Value value) in fields.Items())
            {
                if (value.Kind != ValueKind.Nil)
                {
                    def.fields.items[def.fields.count++] = value.ToField(call, field);
                }
            }
            return call.Check(rpg_emit(call.World, Id, call.Name(name), &def));
        }

        private rpg_entity_info Inspect()
        {
            using var call = new Call(Owner);
            rpg_entity_info info;
            call.Check(rpg_inspect_entity(call.World, Id, &info));
            return info;
        }
    }
}
