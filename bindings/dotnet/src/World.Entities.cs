// Spawning and finding entities, and exchanging data with many at once.
using System;
using System.Collections.Generic;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>What an entity starts with, on top of its archetype.</summary>
    public sealed class SpawnOptions
    {
        /// <summary>A kind of entity that a script has defined.</summary>
        public string? Archetype { get; set; }

        /// <summary>Its tags.</summary>
        public List<string> Tags { get; } = new List<string>();

        /// <summary>
        /// The bases of stats and flags, and any other values: <c>x</c>, <c>y</c>, <c>z</c> and <c>team</c> too.
        /// </summary>
        public Dictionary<string, double> Values { get; } = new Dictionary<string, double>();

        /// <summary>The traits that it is granted.</summary>
        public List<string> Traits { get; } = new List<string>();

        /// <summary>The buffs that are applied to it.</summary>
        public List<string> Buffs { get; } = new List<string>();

        /// <summary>The items that it wears.</summary>
        public List<Item> Items { get; } = new List<Item>();

        /// <summary>See <see cref="Entity.UserId"/>.</summary>
        public ulong UserId { get; set; }

        /// <summary>Whether scripts are kept from despawning it.</summary>
        public bool HostOwned { get; set; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>The entity that holds global values: <c>rpg.world</c> in a script.</summary>
        public Entity WorldEntity
        {
            get
            {
                using var call = new Call(this);
                return new Entity(this, rpg_world_entity(RawWorld));
            }
        }

        /// <summary>Makes an entity.</summary>
        public Entity Spawn(string name, SpawnOptions? options = null)
        {
            using var call = new Call(this);
            rpg_spawn_def def = rpg_default_spawn_def();
            def.name = call.Text(name);
            if (options != null)
            {
                def.archetype = call.OptionalName(options.Archetype);
                def.tags = call.Names(options.Tags.ToArray());
                def.values = call.NamedNumbers(options.Values);
                def.traits = call.Names(options.Traits.ToArray());
                def.buffs = call.Names(options.Buffs.ToArray());
                def.items = call.Allocate<rpg_item>(options.Items.Count);
                foreach (Item item in options.Items)
                {
                    def.items[def.item_count++] = Item.ToNative(call, item);
                }
                def.user_id = options.UserId;
                def.host_owned = options.HostOwned ? (byte)1 : (byte)0;
            }
            rpg_entity_id id = default;
            // Only a hook can be refused a spawn, and the host has none.
            return call.Check(rpg_spawn(RawWorld, &def, &id)).With(new Entity(this, id)).Value;
        }

        /// <summary>The oldest entity of that name, or null.</summary>
        public Entity? FindEntity(string name)
        {
            using var call = new Call(this);
            return call.Entity(rpg_find_entity(RawWorld, call.Text(name)));
        }

        /// <summary>The entity with that <see cref="Entity.Number"/>, or null.</summary>
        public Entity? EntityByNumber(ulong number)
        {
            using var call = new Call(this);
            return call.Entity(rpg_entity_by_number(RawWorld, number));
        }

        /// <summary>The entity with that <see cref="Entity.UserId"/>, or null.</summary>
        public Entity? EntityByUserId(ulong userId)
        {
            using var call = new Call(this);
            return call.Entity(rpg_entity_by_user_id(RawWorld, userId));
        }

        /// <summary>All entities, or those with a tag, oldest first.</summary>
        public ArraySegment<Entity> ListEntities(string? tag = null, Entity[]? buffer = null)
        {
            using var call = new Call(this);
            rpg_entity_list list;
            call.Check(rpg_list_entities(RawWorld, call.OptionalName(tag), &list));
            return call.Entities(list, buffer);
        }

        /// <summary>The living entities within a radius, nearest first.</summary>
        public ArraySegment<Entity> Near(
            Position centre, double radius, string? tag = null, Entity? except = null, Entity[]? buffer = null)
        {
            using var call = new Call(this);
            rpg_entity_list list;
            call.Check(
                rpg_near(RawWorld, ToPoint(centre), ToFixed(radius), call.OptionalName(tag), call.Id(except), &list));
            return call.Entities(list, buffer);
        }

        /// <summary>Reads one value of many entities. One that is gone reads as NaN.</summary>
        public void GetMany(ReadOnlySpan<Entity> entities, string name, Span<double> values)
        {
            NeedOneForEach(entities, values.Length, nameof(values));
            using var call = new Call(this);
            long* numbers = call.Allocate<long>(entities.Length);
            call.Check(rpg_get_many(RawWorld, call.Ids(entities), call.Name(name), numbers));
            for (int i = 0; i < entities.Length; i++)
            {
                values[i] = ToDouble(numbers[i]);
            }
        }

        /// <summary>Reads where many entities are. The coordinates of one that is gone are NaN.</summary>
        public void GetPositions(ReadOnlySpan<Entity> entities, Span<Position> positions)
        {
            NeedOneForEach(entities, positions.Length, nameof(positions));
            using var call = new Call(this);
            rpg_point* points = call.Allocate<rpg_point>(entities.Length);
            call.Check(rpg_get_positions(RawWorld, call.Ids(entities), points));
            for (int i = 0; i < entities.Length; i++)
            {
                positions[i] = ToPosition(points[i]);
            }
        }

        /// <summary>Moves many entities as one change. One that is gone is skipped.</summary>
        public void SetPositions(ReadOnlySpan<Entity> entities, ReadOnlySpan<Position> positions)
        {
            NeedOneForEach(entities, positions.Length, nameof(positions));
            using var call = new Call(this);
            rpg_point* points = call.Allocate<rpg_point>(entities.Length);
            for (int i = 0; i < entities.Length; i++)
            {
                points[i] = ToPoint(positions.Items()[i]);
            }
            call.Check(rpg_set_positions(RawWorld, call.Ids(entities), points));
        }

        private static void NeedOneForEach(ReadOnlySpan<Entity> entities, int length, string parameter)
        {
            if (length < entities.Length)
            {
                throw new ArgumentException($"The span has {length} items for {entities.Length} entities.", parameter);
            }
        }
    }
}
