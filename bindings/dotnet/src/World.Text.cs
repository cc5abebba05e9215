// Labels and translations: what players read.
using System;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>What a script can define. Each kind has names of its own.</summary>
    public enum DefinitionKind
    {
        /// <summary>A stat, flag, resource or variable.</summary>
        Value = rpg_definition_kind.RPG_DEFINITION_VALUE,
        /// <summary>A damage type.</summary>
        DamageType = rpg_definition_kind.RPG_DEFINITION_DAMAGE_TYPE,
        /// <summary>An event.</summary>
        Event = rpg_definition_kind.RPG_DEFINITION_EVENT,
        /// <summary>A buff.</summary>
        Buff = rpg_definition_kind.RPG_DEFINITION_BUFF,
        /// <summary>A trait.</summary>
        Trait = rpg_definition_kind.RPG_DEFINITION_TRAIT,
        /// <summary>The base of an item.</summary>
        Item = rpg_definition_kind.RPG_DEFINITION_ITEM,
        /// <summary>A prefix or suffix.</summary>
        Affix = rpg_definition_kind.RPG_DEFINITION_AFFIX,
        /// <summary>A kind of entity.</summary>
        Archetype = rpg_definition_kind.RPG_DEFINITION_ARCHETYPE,
        /// <summary>A rule.</summary>
        Rule = rpg_definition_kind.RPG_DEFINITION_RULE,
        /// <summary>An ability.</summary>
        Ability = rpg_definition_kind.RPG_DEFINITION_ABILITY,
    }

    public sealed unsafe partial class World
    {
        /// <summary>The names of a kind, in order of definition, those built in first.</summary>
        public ArraySegment<string> ListDefinitions(DefinitionKind kind, string[]? buffer = null)
        {
            using var call = new Call(this);
            rpg_name_list names;
            call.Check(rpg_list_definitions(RawWorld, (rpg_definition_kind)kind, &names));
            return call.Words(names, buffer);
        }

        /// <summary>A definition's label, or else its name, in a locale such as <c>"de"</c>.</summary>
        public string Label(DefinitionKind kind, string name, string? locale = null)
        {
            using var call = new Call(this);
            byte* label;
            call.Check(rpg_label(RawWorld, (rpg_definition_kind)kind, call.Name(name), call.Text(locale), &label));
            return call.Word(label)!;
        }

        /// <summary>Reads translations from a CSV file's bytes, in place of those last given under this name.</summary>
        public void LoadStrings(string sheet, ReadOnlySpan<byte> contents)
        {
            using var call = new Call(this);
            call.Check(rpg_load_strings(RawWorld, call.Text(sheet), Arguments.Bytes(contents)));
        }
    }
}
