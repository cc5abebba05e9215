// One thing that happened, for the game to show.
using System;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>What a notice tells of.</summary>
    public enum NoticeKind
    {
        /// <summary>An event was raised.</summary>
        Event = rpg_notice_kind.RPG_NOTICE_EVENT,
        /// <summary>A value of an entity ended a tick changed, or was first seen.</summary>
        Value = rpg_notice_kind.RPG_NOTICE_VALUE,
        /// <summary>A display was added, has changed or was removed.</summary>
        Display = rpg_notice_kind.RPG_NOTICE_DISPLAY,
    }

    /// <summary>
    /// Something that happened. Reading it after the next <see cref="World.Poll"/>, or reading a member that is for
    /// another <see cref="Kind"/>, is an <see cref="InvalidOperationException"/>.
    /// </summary>
    public readonly unsafe struct Notice
    {
        private readonly World? world;
        private readonly long poll;
        private readonly rpg_notice* native;

        internal Notice(World world, long poll, rpg_notice* native)
        {
            (this.world, this.poll) = (world, poll);
            this.native = native;
        }

        /// <summary>What it tells of.</summary>
        public NoticeKind Kind => (NoticeKind)Read().kind;

        /// <summary>The name of the event or value, or the kind of the display.</summary>
        public string Name
        {
            get
            {
                using var call = new Call(world);
                return call.Word(Read().name) ?? "";
            }
        }

        /// <summary>When it happened.</summary>
        public long Tick => Read().tick;

        /// <summary>Whether its tick has been run before a restore.</summary>
        public bool IsResimulating => Read().resimulating != 0;

        /// <summary>The same whenever this happens in this tick: play a sound only for a key that is new.</summary>
        public ulong Key => Read().key;

        /// <summary>Its subject, which may be gone by now.</summary>
        public Entity Entity => new Entity(world!, Read().entity);

        /// <summary>The subject's <see cref="Entity.UserId"/>.</summary>
        public ulong UserId => Read().user_id;

        /// <summary>Where the subject was.</summary>
        public Position Position => ToPosition(Read().position);

        /// <summary>Of a value: what it is now.</summary>
        public double NewValue => ToDouble(Read(NoticeKind.Value).new_value);

        /// <summary>Of a value: what it was; null when it is first seen.</summary>
        public double? OldValue => ToOptional(Read(NoticeKind.Value).old_value);

        /// <summary>
        /// Of a display: the display. Until the next poll it reads as it was then, even if it was removed.
        /// </summary>
        public DisplayHandle Display
        {
            get
            {
                rpg_notice notice = Read(NoticeKind.Display);
                return new DisplayHandle(world!, notice.display, poll, notice.shown);
            }
        }

        /// <summary>
        /// Of an event: a field, by the name that a script would read it by; nil if it has none. Beside a script's own
        /// numbers, booleans, strings and entities, there are those of hits, heals, buffs and gear that are such
        /// values.
        /// </summary>
        public Value this[string field]
        {
            get
            {
                using var call = new Call(world);
                rpg_event* raised = Read(NoticeKind.Event).@event;
                rpg_field* found = rpg_find_field(raised->fields, call.Name(field));
                return found != null ? Value.FromField(call, *found) : BuiltIn(call, raised, field);
            }
        }

        /// <summary>Of an event: whether the hit, heal, buff or ability has a tag.</summary>
        public bool HasTag(string tag)
        {
            using var call = new Call(world);
            rpg_name wanted = call.Name(tag);
            rpg_name_list tags = Read(NoticeKind.Event).@event->tags;
            for (nuint i = 0; i < tags.count; i++)
            {
                if (Call.Same(tags.items[i], wanted))
                {
                    return true;
                }
            }
            return false;
        }

        private static Value BuiltIn(in Call call, rpg_event* raised, string field) => (raised->shape, field) switch
        {
            (_, "source") => EntityOrNil(call, raised->source),
            (_, "target") => EntityOrNil(call, raised->target),
            (rpg_event_shape.RPG_EVENT_HIT or rpg_event_shape.RPG_EVENT_HEAL, "amount") => ToDouble(raised->amount),
            (rpg_event_shape.RPG_EVENT_HIT, "type") => call.Word(raised->type),
            (rpg_event_shape.RPG_EVENT_HIT, "absorbed") => ToDouble(raised->absorbed),
            (rpg_event_shape.RPG_EVENT_HIT, "overkill") => ToDouble(raised->excess),
            (rpg_event_shape.RPG_EVENT_HEAL, "overheal") => ToDouble(raised->excess),
            (rpg_event_shape.RPG_EVENT_BUFF, "name") => call.Word(raised->name),
            (rpg_event_shape.RPG_EVENT_BUFF, "reason") => call.Word(rpg_reason_name(raised->reason)),
            (rpg_event_shape.RPG_EVENT_BUFF, "dispeller") => EntityOrNil(call, raised->dispeller),
            (rpg_event_shape.RPG_EVENT_GEAR, "slot") => call.Word(raised->name),
            _ => default(Value),
        };

        private static Value EntityOrNil(in Call call, rpg_entity_id id) => call.Entity(id) ?? default(Value);

        private rpg_notice Read(NoticeKind? kind = null)
        {
            using var call = new Call(world);
            if (poll != call.Owner.Polls)
            {
                throw new InvalidOperationException("A notice can be read only until the next poll.");
            }
            if (kind.HasValue && kind != (NoticeKind)native->kind)
            {
                throw new InvalidOperationException(
                    $"The notice is of the kind {(NoticeKind)native->kind}, not {kind}.");
            }
            return *native;
        }
    }
}
