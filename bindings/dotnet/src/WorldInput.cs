// Inputs: what players do, in a form that a tick repeats when it is run again.
using System;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>
    /// Something for <see cref="World.AddInput"/>. It names its entity by <see cref="Entity.Number"/>, which is the
    /// same on every peer; 0 is the world's.
    /// </summary>
    public readonly struct WorldInput
    {
        private readonly rpg_input_kind kind;
        private readonly ulong entity;
        private readonly string? text; // a name, code or an export, by kind
        private readonly double number; // a value, or the seconds that have elapsed
        private readonly (string Name, Value Value)[]? fields;

        private WorldInput(
            rpg_input_kind kind, ulong entity, string text, double number = 0, (string, Value)[]? fields = null)
        {
            this.kind = kind;
            this.entity = entity;
            this.text = text;
            this.number = number;
            this.fields = fields;
        }

        /// <summary>Raises an event that a script has declared.</summary>
        public static WorldInput Event(ulong entity, string name, params (string Name, Value Value)[] fields) =>
            new WorldInput(rpg_input_kind.RPG_INPUT_EVENT, entity, name, fields: fields);

        /// <summary>Assigns a value; of a stat or flag, its base.</summary>
        public static WorldInput Assignment(ulong entity, string name, double value) =>
            new WorldInput(rpg_input_kind.RPG_INPUT_ASSIGNMENT, entity, name, value);

        /// <summary>
        /// Runs Lua, which may not tick and has no budget: for a game's own tools, and never a player's text.
        /// </summary>
        public static WorldInput Code(string code) => new WorldInput(rpg_input_kind.RPG_INPUT_CODE, 0, code);

        /// <summary>Does what <see cref="World.Import"/> does.</summary>
        public static WorldInput Import(string exported, double elapsed = 0) =>
            new WorldInput(rpg_input_kind.RPG_INPUT_IMPORT, 0, exported, elapsed);

        internal unsafe rpg_input_def ToNative(in Call call)
        {
            rpg_input_def def = rpg_default_input_def();
            def.kind = kind;
            def.entity = entity;
            if (kind == rpg_input_kind.RPG_INPUT_CODE)
            {
                def.code = call.Text(text);
            }
            else if (kind == rpg_input_kind.RPG_INPUT_IMPORT)
            {
                def.exported = call.Text(text);
                def.import_options = call.Allocate<rpg_import_def>(1);
                *def.import_options = rpg_default_import_def();
                def.import_options->elapsed = ToFixed(number);
            }
            else
            {
                def.name = call.Text(text);
                def.value = ToFixed(number);
                def.fields = call.Allocate<rpg_input_field>(fields?.Length ?? 0);
                foreach ((string name, Value value) in fields.AsSpan())
                {
                    rpg_plain plain = value.ToPlain(call, call.Owner.Arguments);
                    def.fields[def.field_count++] = new rpg_input_field { name = call.Text(name), value = plain };
                }
            }
            return def;
        }
    }

    public sealed unsafe partial class World
    {
        /// <summary>
        /// Applies an input just before a tick, by default the next, each time that this tick is run. The inputs of one
        /// tick go by player, then as they were added.
        /// </summary>
        public void AddInput(in WorldInput input, long? tick = null, uint player = 0)
        {
            using var call = new Call(this);
            rpg_input_def def = input.ToNative(call);
            def.tick = tick ?? rpg_now(RawWorld) + 1;
            def.player = player;
            call.Check(rpg_runtime_add_input(RawRuntime, &def));
        }

        /// <summary>Applies an input now, and only once: for an editor or a console.</summary>
        public Result ApplyInput(in WorldInput input)
        {
            using var call = new Call(this);
            rpg_input_def def = input.ToNative(call);
            return call.Check(rpg_runtime_apply_input(RawRuntime, &def));
        }

        /// <summary>Drops a player's inputs for a tick: a prediction, before the truth is added.</summary>
        public void RemoveInputs(long tick, uint player = 0)
        {
            using var call = new Call(this);
            call.Check(rpg_runtime_remove_inputs(RawRuntime, tick, player));
        }

        /// <summary>Frees the inputs up to and including a tick, to which no restore will go back.</summary>
        public void ForgetInputs(long lastTick)
        {
            using var call = new Call(this);
            call.Check(rpg_runtime_forget_inputs(RawRuntime, lastTick));
        }
    }
}
