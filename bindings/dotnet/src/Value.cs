// What passes between C# and scripts: in inputs, events' fields and host functions.
using System;
using System.Globalization;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>What a <see cref="Value"/> holds.</summary>
    public enum ValueKind
    {
        /// <summary>Nothing.</summary>
        Nil = rpg_plain_type.RPG_PLAIN_NIL,
        /// <summary>A number.</summary>
        Number = rpg_plain_type.RPG_PLAIN_NUMBER,
        /// <summary>True or false.</summary>
        Boolean = rpg_plain_type.RPG_PLAIN_BOOLEAN,
        /// <summary>A string.</summary>
        Text = rpg_plain_type.RPG_PLAIN_TEXT,
        /// <summary>An entity.</summary>
        Entity = rpg_plain_type.RPG_PLAIN_ENTITY,
    }

    /// <summary>
    /// Nil, or a number, boolean, string or entity, each of which converts to it. Reading it as another kind is an
    /// <see cref="InvalidCastException"/>.
    /// </summary>
    public readonly unsafe struct Value
    {
        private readonly double number; // or the boolean
        private readonly string? text;
        private readonly Entity entity;
        private readonly ulong? entityNumber; // where it is known, it outlasts the handle

        private Value(
            ValueKind kind, double number = 0, string? text = null, Entity entity = default, ulong? entityNumber = null)
        {
            Kind = kind;
            this.number = number;
            this.text = text;
            this.entity = entity;
            this.entityNumber = entityNumber;
        }

        /// <summary>What it holds.</summary>
        public ValueKind Kind { get; }

        /// <summary>Whether it holds nothing.</summary>
        public bool IsNil => Kind == ValueKind.Nil;

        /// <summary>A number.</summary>
        public static implicit operator Value(double number) => new Value(ValueKind.Number, number);

        /// <summary>A boolean.</summary>
        public static implicit operator Value(bool boolean) => new Value(ValueKind.Boolean, boolean ? 1 : 0);

        /// <summary>A string; nil for null.</summary>
        public static implicit operator Value(string? text) =>
            text == null ? default : new Value(ValueKind.Text, text: text);

        /// <summary>An entity.</summary>
        public static implicit operator Value(Entity entity) => new Value(ValueKind.Entity, entity: entity);

        /// <summary>
        /// An entity by its <see cref="Entity.Number"/>, as a peer would name it. Scripts get nil if there is none.
        /// </summary>
        public static Value FromEntityNumber(ulong number) => new Value(ValueKind.Entity, entityNumber: number);

        /// <summary>The number that it holds.</summary>
        public double AsNumber() => Need(ValueKind.Number).number;

        /// <summary>The boolean that it holds.</summary>
        public bool AsBool() => Need(ValueKind.Boolean).number != 0;

        /// <summary>The string that it holds.</summary>
        public string AsText() => Need(ValueKind.Text).text!;

        /// <summary>The entity that it holds, which may not be <see cref="Entity.IsValid"/>.</summary>
        public Entity AsEntity() => Need(ValueKind.Entity).entity;

        /// <inheritdoc/>
        public override string ToString() => Kind switch
        {
            ValueKind.Number => number.ToString(CultureInfo.InvariantCulture),
            ValueKind.Boolean => number != 0 ? "true" : "false",
            ValueKind.Text => text!,
            ValueKind.Entity => entity.IsValid || entityNumber == null ? entity.ToString() : $"(id {entityNumber})",
            _ => "nil",
        };

        internal static Value FromPlain(in Call call, rpg_plain plain) => plain.type switch
        {
            rpg_plain_type.RPG_PLAIN_NUMBER => ToDouble(plain.number),
            rpg_plain_type.RPG_PLAIN_BOOLEAN => plain.number != 0,
            rpg_plain_type.RPG_PLAIN_TEXT => call.Sentence(plain.text),
            rpg_plain_type.RPG_PLAIN_ENTITY => new Value(
                ValueKind.Entity,
                entity: call.Owner.EntityByNumber(plain.entity) ?? default,
                entityNumber: plain.entity),
            _ => default(Value),
        };

        internal static Value FromField(in Call call, rpg_field field) => field.type switch
        {
            rpg_field_type.RPG_FIELD_NUMBER => ToDouble(field.number),
            rpg_field_type.RPG_FIELD_BOOLEAN => field.number != 0,
            rpg_field_type.RPG_FIELD_TEXT => call.Sentence(field.text),
            _ => (Value)new Entity(call.Owner, field.entity),
        };

        internal rpg_plain ToPlain(in Call call, Arena texts)
        {
            var plain =
                new rpg_plain { type = (rpg_plain_type)Kind, number = ToFixed(number), text = texts.Text(text) };
            if (Kind == ValueKind.Entity)
            {
                rpg_entity_info info = default;
                bool isKnown = entityNumber.HasValue
                    || rpg_inspect_entity(call.World, call.Id(entity), &info) == rpg_status.RPG_OK;
                plain.type = isKnown ? plain.type : rpg_plain_type.RPG_PLAIN_NIL;
                plain.entity = entityNumber ?? info.number;
            }
            return plain;
        }

        internal rpg_field ToField(in Call call, string name) => new rpg_field
        {
            name = call.Name(name),
            type = Kind switch
            {
                ValueKind.Number => rpg_field_type.RPG_FIELD_NUMBER,
                ValueKind.Boolean => rpg_field_type.RPG_FIELD_BOOLEAN,
                ValueKind.Text => rpg_field_type.RPG_FIELD_TEXT,
                _ => rpg_field_type.RPG_FIELD_ENTITY,
            },
            number = ToFixed(number),
            text = call.Text(text),
            entity = entityNumber.HasValue ? rpg_entity_by_number(call.World, entityNumber.Value) : call.Id(entity),
        };

        private Value Need(ValueKind kind) =>
            Kind == kind ? this : throw new InvalidCastException($"The value is of the kind {Kind}, not {kind}.");
    }
}
