// Subscribing to notices, and polling them.
using System;
using System.Collections;
using System.Collections.Generic;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>The notices of one <see cref="World.Poll"/>, oldest first. They can be read until the next.</summary>
    public readonly unsafe struct NoticeList : IReadOnlyList<Notice>
    {
        private readonly World? world;
        private readonly long poll;
        private readonly rpg_notice_list list;

        internal NoticeList(World world, rpg_notice_list list) =>
            (this.world, poll, this.list) = (world, world.Polls, list);

        /// <inheritdoc/>
        public int Count => (int)list.count;

        /// <summary>How many were lost, since 64 MiB of them were waiting.</summary>
        public long Dropped => (long)list.dropped;

        /// <inheritdoc/>
        public Notice this[int index] => index >= 0 && index < Count
            ? new Notice(world!, poll, list.items + index)
            : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>For <c>foreach</c>, without garbage.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<Notice> IEnumerable<Notice>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Goes through a <see cref="NoticeList"/>.</summary>
        public struct Enumerator : IEnumerator<Notice>
        {
            private readonly NoticeList notices;
            private int index;

            internal Enumerator(NoticeList notices) => (this.notices, index) = (notices, -1);

            /// <inheritdoc/>
            public readonly Notice Current => notices[index];

            readonly object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => ++index < notices.Count;

            /// <inheritdoc/>
            public void Reset() => index = -1;

            /// <inheritdoc/>
            public readonly void Dispose()
            {
            }
        }
    }

    public sealed unsafe partial class World
    {
        /// <summary>Counts the polls. Each frees the notices of the one before, which know it by this number.</summary>
        internal long Polls { get; private set; }

        /// <summary>
        /// Asks for the notices of an event, a value or a kind of display. Null takes every event or display.
        /// </summary>
        public void Subscribe(NoticeKind kind, string? name = null)
        {
            using var call = new Call(this);
            call.Check(rpg_subscribe(RawWorld, (rpg_notice_kind)kind, call.OptionalName(name)));
        }

        /// <summary>Undoes <see cref="Subscribe"/>. It is refused if there was no such subscription.</summary>
        public Result Unsubscribe(NoticeKind kind, string? name = null)
        {
            using var call = new Call(this);
            return call.Check(rpg_unsubscribe(RawWorld, (rpg_notice_kind)kind, call.OptionalName(name)));
        }

        /// <summary>Takes the notices since the last poll. The world may be changed while they are read.</summary>
        public NoticeList Poll()
        {
            using var call = new Call(this);
            rpg_notice_list list;
            rpg_status status = rpg_poll(RawWorld, &list);
            Polls += status == rpg_status.RPG_OK ? 1 : 0;
            call.Check(status);
            return new NoticeList(this, list);
        }
    }
}
