// An entity's stats, flags, resources and variables, and the modifiers on them.
using System;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>What a modifier does, in the order in which they apply.</summary>
    public enum Operation
    {
        /// <summary>Replaces the base.</summary>
        Base = rpg_operation.RPG_OP_BASE,
        /// <summary>Adds to the base.</summary>
        Add = rpg_operation.RPG_OP_ADD,
        /// <summary>Increases by a fraction, which is summed with the others of its kind.</summary>
        Inc = rpg_operation.RPG_OP_INC,
        /// <summary>Multiplies by one plus a fraction.</summary>
        More = rpg_operation.RPG_OP_MORE,
        /// <summary>Adds, after the multiplications.</summary>
        Final = rpg_operation.RPG_OP_FINAL,
        /// <summary>Sets a floor.</summary>
        AtLeast = rpg_operation.RPG_OP_AT_LEAST,
        /// <summary>Sets a ceiling.</summary>
        AtMost = rpg_operation.RPG_OP_AT_MOST,
        /// <summary>Replaces the result.</summary>
        Set = rpg_operation.RPG_OP_SET,
    }

    /// <summary>A handle of a modifier, or of the grant of a trait, by which it is taken back.</summary>
    public readonly struct Handle
    {
        private readonly World? owner;
        private readonly uint index, generation;

        internal Handle(World owner, uint index, uint generation) =>
            (this.owner, this.index, this.generation) = (owner, index, generation);

        /// <summary>Whether it is still in force.</summary>
        public bool IsValid => Handles.IsLive(owner, index, generation);

        /// <summary>Takes it back.</summary>
        public Result Remove() => Handles.Remove(owner, index, generation);
    }

    public readonly unsafe partial struct Entity
    {
        /// <summary>Any value, as in <c>hero["hp"]</c>. A boolean is 0 or 1. Assigning is <see cref="Set"/>.</summary>
        public double this[string name]
        {
            get
            {
                using var call = new Call(Owner);
                long value;
                call.Check(rpg_get(call.World, Id, call.Name(name), &value));
                return ToDouble(value);
            }
            set => Set(name, value);
        }

        /// <summary>A value. A stat counts the modifiers that ask for these tags, or that read this target.</summary>
        public double Get(string name, ReadOnlySpan<string> tags = default, Entity? target = null)
        {
            if (tags.IsEmpty && target == null)
            {
                return this[name];
            }
            using var call = new Call(Owner);
            rpg_query_def query = rpg_default_query_def();
            query.tags = call.Names(tags);
            query.target = call.Id(target);
            long value;
            call.Check(rpg_get_with(call.World, Id, call.Name(name), &query, &value));
            return ToDouble(value);
        }

        /// <summary>A flag, or a variable that is a boolean.</summary>
        public bool GetFlag(string name) => this[name] != 0;

        /// <summary>The base of a stat or flag.</summary>
        public double GetBase(string name)
        {
            using var call = new Call(Owner);
            long value;
            call.Check(rpg_get_base(call.World, Id, call.Name(name), &value));
            return ToDouble(value);
        }

        /// <summary>The maximum of a resource; infinity if it has none.</summary>
        public double GetMax(string name)
        {
            using var call = new Call(Owner);
            long value;
            call.Check(rpg_get_max(call.World, Id, call.Name(name), &value));
            return ToOptional(value) ?? double.PositiveInfinity;
        }

        /// <summary>The value of a formula, such as <c>"hp / max_hp"</c>.</summary>
        public double Eval(string formula)
        {
            using var call = new Call(Owner);
            long value;
            call.Check(rpg_eval(call.World, Id, call.Text(formula), &value, null));
            return ToDouble(value);
        }

        /// <summary>Why a value is what it is, as a table for people.</summary>
        public string Explain(string name)
        {
            using var call = new Call(Owner);
            rpg_explanation explanation;
            call.Check(rpg_explain(call.World, Id, call.Name(name), null, &explanation));
            return Utf8.Decode(explanation.text);
        }

        /// <summary>
        /// Assigns a resource, a variable, a coordinate or the team. For a stat, see <see cref="SetBase"/>.
        /// </summary>
        public Result Set(string name, double value)
        {
            using var call = new Call(Owner);
            return call.Check(rpg_set(call.World, Id, call.Name(name), ToFixed(value)));
        }

        /// <summary>Assigns the base of a stat or flag.</summary>
        public Result SetBase(string name, double value)
        {
            using var call = new Call(Owner);
            return call.Check(rpg_set_base(call.World, Id, call.Name(name), ToFixed(value)));
        }

        /// <summary>Adds a modifier, until it is removed. <see cref="Explain"/> shows the label.</summary>
        public Result<Handle> Modify(string stat, Operation operation, double value, string? label = null)
        {
            using var call = new Call(Owner);
            rpg_modifier_def def = rpg_default_modifier_def();
            def.stat = call.Text(stat);
            def.operation = (rpg_operation)operation;
            def.value = ToFixed(value);
            var modifiers = new rpg_modifier_list { items = &def, count = 1 };
            rpg_modifier_id id = default;
            return call.Check(rpg_modify(call.World, Id, modifiers, call.Text(label), &id))
                .With(new Handle(call.Owner, id.index, id.generation));
        }
    }
}
