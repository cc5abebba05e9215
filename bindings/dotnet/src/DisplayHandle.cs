// Displays: what scripts describe and the game draws. The name Display is UnityEngine's.
using System;
using System.Collections.Generic;
using System.Text;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>
    /// A handle of a HUD text, icon or visual effect that a script describes and the game draws. It reads as it was at
    /// the end of the last tick. Once it is removed, a read soon throws <see cref="ErrorCode.Stale"/>.
    /// </summary>
    public readonly unsafe struct DisplayHandle : IEquatable<DisplayHandle>
    {
        private readonly World? world;
        private readonly long poll;
        private readonly rpg_display_info* noticed; // a notice's copy, which is good for that poll; or null

        internal DisplayHandle(World world, rpg_display_id id, long poll = 0, rpg_display_info* noticed = null)
        {
            (this.world, Id, this.poll) = (world, id, poll);
            this.noticed = noticed;
        }

        /// <summary>Its id, for the functions of <see cref="Api"/>.</summary>
        public rpg_display_id Id { get; }

        /// <summary>Whether it has not been removed. False once its world is disposed.</summary>
        public bool IsValid => IsNoticed ? Inspect().valid != 0 : Handles.IsLive(world, Id.index, Id.generation);

        /// <summary>Whether its <c>when</c> is true.</summary>
        public bool IsVisible => Inspect().visible != 0;

        /// <summary>The game's own word for how it is drawn; <c>"hud"</c> by default.</summary>
        public string Kind
        {
            get
            {
                using var call = new Call(world);
                return call.Word(Inspect().kind) ?? "";
            }
        }

        /// <summary>The entity that it is about.</summary>
        public Entity Of => new Entity(world!, Inspect().of);

        /// <summary>Its text, or null. A text that is new makes a string: see <see cref="CopyText"/>.</summary>
        public string? Text
        {
            get
            {
                using var call = new Call(world);
                return call.Sentence(Inspect().text);
            }
        }

        private bool IsNoticed => noticed != null && !world!.IsDisposed && poll == world.Polls;

        /// <summary>One of its values. A boolean is 0 or 1.</summary>
        /// <exception cref="KeyNotFoundException">It has no such value.</exception>
        public double this[string name]
        {
            get
            {
                using var call = new Call(world);
                rpg_name wanted = call.Name(name);
                rpg_display_info info = Inspect();
                for (nuint i = 0; i < info.value_count; i++)
                {
                    if (Call.Same(info.values[i].name, wanted))
                    {
                        return ToDouble(info.values[i].value);
                    }
                }
                throw new KeyNotFoundException($"The display has no value '{name}'.");
            }
        }

        /// <summary>Whether both are handles of the same display.</summary>
        public static bool operator ==(DisplayHandle left, DisplayHandle right) => left.Equals(right);

        /// <summary>Whether they are not.</summary>
        public static bool operator !=(DisplayHandle left, DisplayHandle right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(DisplayHandle other) =>
            world == other.world && Id.index == other.Id.index && Id.generation == other.Id.generation;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is DisplayHandle other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Id.index, Id.generation);

        /// <summary>
        /// Its text, without making a string: at the start of the buffer if it fits there, or else in a new array.
        /// </summary>
        public ArraySegment<char> CopyText(char[] buffer)
        {
            using var call = new Call(world);
            ReadOnlySpan<byte> bytes = Utf8.Span(Inspect().text);
            ArraySegment<char> text = Call.Segment(buffer, (nuint)Encoding.UTF8.GetCharCount(bytes));
            Encoding.UTF8.GetChars(bytes, text);
            return text;
        }

        /// <summary>Its text in a locale such as <c>"de"</c>, or null if it has none.</summary>
        public string? Describe(string? locale)
        {
            using var call = new Call(world);
            rpg_line line;
            call.Check(rpg_describe_display(call.World, Id, call.Text(locale), &line));
            return call.Sentence(line.text);
        }

        private rpg_display_info Inspect()
        {
            using var call = new Call(world);
            if (IsNoticed)
            {
                return *noticed;
            }
            rpg_display_info info;
            call.Check(rpg_inspect_display(call.World, Id, &info));
            return info;
        }
    }

    public sealed unsafe partial class World
    {
        /// <summary>All displays, or those that are meant for a viewer, oldest first.</summary>
        public ArraySegment<DisplayHandle> ListDisplays(Entity? viewer = null, DisplayHandle[]? buffer = null)
        {
            using var call = new Call(this);
            rpg_display_list list;
            call.Check(rpg_list_displays(RawWorld, call.Id(viewer), &list));
            ArraySegment<DisplayHandle> displays = Call.Segment(buffer, list.count);
            for (int i = 0; i < displays.Count; i++)
            {
                displays[i] = new DisplayHandle(this, list.items[i]);
            }
            return displays;
        }
    }
}
