// Items as plain data; rolling, describing and wearing them.
using System;
using System.Collections.Generic;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>An item as plain data, which belongs to no world: keep it in an inventory of your own.</summary>
    public sealed class Item
    {
        /// <summary>An item with no affixes yet.</summary>
        public Item(string baseName, double level = 1) => (Base, Level) = (baseName, level);

        /// <summary>The name of its definition.</summary>
        public string Base { get; }

        /// <summary>Decides which affixes it can roll.</summary>
        public double Level { get; }

        /// <summary>Its prefixes and suffixes.</summary>
        public List<Affix> Affixes { get; } = new List<Affix>();

        internal static unsafe rpg_item ToNative(in Call call, Item item)
        {
            _ = item ?? throw new ArgumentNullException(nameof(item));
            var native = new rpg_item { @base = call.Name(item.Base), level = ToFixed(item.Level) };
            native.affixes = call.Allocate<rpg_item_affix>(item.Affixes.Count);
            foreach (Affix affix in item.Affixes)
            {
                native.affixes[native.affix_count++] =
                    new rpg_item_affix { name = call.Name(affix.Name), @params = call.NamedNumbers(affix.Params) };
            }
            return native;
        }

        internal static unsafe Item FromNative(in Call call, rpg_item native)
        {
            var item = new Item(call.Word(native.@base)!, ToDouble(native.level));
            for (nuint i = 0; i < native.affix_count; i++)
            {
                var affix = new Affix(call.Word(native.affixes[i].name)!);
                rpg_number_list numbers = native.affixes[i].@params;
                for (nuint j = 0; j < numbers.count; j++)
                {
                    affix.Params[call.Word(numbers.items[j].name)!] = ToDouble(numbers.items[j].value);
                }
                item.Affixes.Add(affix);
            }
            return item;
        }

        internal static unsafe Item? FromGear(in Call call, rpg_gear_id gear)
        {
            if (gear.generation == 0)
            {
                return null;
            }
            rpg_item native;
            call.Check(rpg_inspect_gear(call.World, gear, &native, null));
            return FromNative(call, native);
        }
    }

    /// <summary>A prefix or suffix of an <see cref="Item"/>.</summary>
    public sealed class Affix
    {
        /// <summary>An affix whose params are not set yet.</summary>
        public Affix(string name) => Name = name;

        /// <summary>The name of its definition.</summary>
        public string Name { get; }

        /// <summary>The numbers that it has rolled.</summary>
        public Dictionary<string, double> Params { get; } = new Dictionary<string, double>();
    }

    public sealed unsafe partial class World
    {
        /// <summary>Rolls an item with up to that many affixes, with the world's dice.</summary>
        public Item RollItem(string baseName, double level, int affixCount)
        {
            if (affixCount < 0)
            {
                throw new ArgumentOutOfRangeException(nameof(affixCount), affixCount, "A count cannot be negative.");
            }
            using var call = new Call(this);
            rpg_item rolled;
            call.Check(rpg_roll_item(RawWorld, call.Name(baseName), ToFixed(level), (nuint)affixCount, &rolled));
            return Item.FromNative(call, rolled);
        }

        /// <summary>Copies an item, and rolls the params that its affixes leave out.</summary>
        public Item MakeItem(Item item)
        {
            using var call = new Call(this);
            rpg_item given = Item.ToNative(call, item), made;
            call.Check(rpg_make_item(RawWorld, &given, &made));
            return Item.FromNative(call, made);
        }

        /// <summary>A tooltip in a locale such as <c>"de"</c>: the base's line, then one for each affix.</summary>
        public string[] DescribeItem(Item item, string? locale = null)
        {
            using var call = new Call(this);
            rpg_item native = Item.ToNative(call, item);
            rpg_line_list list;
            call.Check(rpg_describe_item_lines(RawWorld, &native, call.Text(locale), &list));
            string[] lines = new string[(int)list.count];
            for (int i = 0; i < lines.Length; i++)
            {
                lines[i] = Utf8.Decode(list.items[i].text);
            }
            return lines;
        }
    }

    public readonly unsafe partial struct Entity
    {
        /// <summary>
        /// Puts an item in a slot, or else in its base's own. Gives the item that was there, or null.
        /// </summary>
        public Result<Item?> Equip(Item item, string? slot = null)
        {
            using var call = new Call(Owner);
            rpg_equip_def def = rpg_default_equip_def();
            def.item = Item.ToNative(call, item);
            def.slot = call.OptionalName(slot);
            rpg_gear_id displaced = default;
            return call.Check(rpg_equip(call.World, Id, &def, &displaced)).With(Item.FromGear(call, displaced));
        }

        /// <summary>Empties a slot. Gives the item that was there, or null.</summary>
        public Result<Item?> Unequip(string slot)
        {
            using var call = new Call(Owner);
            rpg_gear_id removed = default;
            return call.Check(rpg_unequip(call.World, Id, call.Name(slot), &removed))
                .With(Item.FromGear(call, removed));
        }

        /// <summary>A copy of the item in a slot, or null.</summary>
        public Item? GetItem(string slot)
        {
            using var call = new Call(Owner);
            rpg_gear_id gear;
            call.Check(rpg_find_gear(call.World, Id, call.Name(slot), &gear));
            return Item.FromGear(call, gear);
        }

        /// <summary>The slots that are in use, in the order in which they were filled.</summary>
        public ArraySegment<string> ListSlots(string[]? buffer = null)
        {
            using var call = new Call(Owner);
            rpg_name_list slots;
            call.Check(rpg_list_slots(call.World, Id, &slots));
            return call.Words(slots, buffer);
        }
    }
}
