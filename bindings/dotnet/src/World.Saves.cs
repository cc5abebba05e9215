// Saves, exports and the checksum.
using System;
using System.Collections.Generic;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>How a save or an export fits scripts that have changed since it was written.</summary>
    public sealed class LoadOptions
    {
        /// <summary>The present name of each old one.</summary>
        public Dictionary<string, string> Rename { get; } = new Dictionary<string, string>();

        /// <summary>What has one of these names is left out.</summary>
        public List<string> Drop { get; } = new List<string>();

        /// <summary>The rules whose waiting runs start again.</summary>
        public List<string> RestartRuns { get; } = new List<string>();

        /// <summary>The rules whose waiting runs are left out.</summary>
        public List<string> DropRuns { get; } = new List<string>();

        internal unsafe rpg_load_def* ToNative(in Call call)
        {
            rpg_load_def* def = call.Allocate<rpg_load_def>(1);
            *def = rpg_default_load_def();
            def->renamings = call.Allocate<rpg_renaming>(Rename.Count);
            foreach (KeyValuePair<string, string> each in Rename)
            {
                def->renamings[def->renaming_count++] =
                    new rpg_renaming { from = call.Text(each.Key), to = call.Text(each.Value) };
            }
            def->drop = call.Texts(Drop.ToArray());
            def->restart_runs = call.Texts(RestartRuns.ToArray());
            def->drop_runs = call.Texts(DropRuns.ToArray());
            return def;
        }
    }

    public sealed unsafe partial class World
    {
        /// <summary>A hash of all that a save would hold. Peers that agree have the same one.</summary>
        public ulong Checksum()
        {
            using var call = new Call(this);
            ulong checksum;
            call.Check(rpg_checksum(RawWorld, &checksum));
            return checksum;
        }

        /// <summary>The state of play, as JSON. It holds no definitions and no code.</summary>
        public string Save()
        {
            using var call = new Call(this);
            rpg_saved saved = default;
            return TakeText(call, rpg_save(RawWorld, &saved), &saved);
        }

        /// <summary>Writes a save. The file is replaced whole, or else stays as it was.</summary>
        public void SaveFile(string path)
        {
            using var call = new Call(this);
            call.Check(rpg_save_file(RawWorld, call.Text(path), null));
        }

        /// <summary>Replaces the state of play, once the scripts have been run. Every handle goes stale.</summary>
        /// <exception cref="RpgException">
        /// The save is damaged or does not fit the scripts, and nothing has changed.
        /// </exception>
        public void Load(string save, LoadOptions? options = null)
        {
            using var call = new Call(this);
            rpg_bytes text = call.Bytes(save);
            call.Check(rpg_load(RawWorld, text.data, text.size, options == null ? null : options.ToNative(call)));
        }

        /// <inheritdoc cref="Load"/>
        public void LoadFile(string path, LoadOptions? options = null)
        {
            using var call = new Call(this);
            call.Check(rpg_load_file(RawWorld, call.Text(path), options == null ? null : options.ToNative(call)));
        }

        /// <summary>All that belongs to these entities, as JSON for another world to import.</summary>
        public string Export(params Entity[] entities)
        {
            using var call = new Call(this);
            rpg_saved exported = default;
            return TakeText(call, rpg_export(RawWorld, call.Ids(entities), &exported), &exported);
        }

        /// <summary>
        /// Exports the entities and despawns them, for a move: none of their hooks or rules runs here again.
        /// </summary>
        public Result<string> ExportAndDespawn(params Entity[] entities)
        {
            using var call = new Call(this);
            rpg_saved exported = default;
            Result result = call.Check(rpg_export_and_despawn(RawWorld, call.Ids(entities), &exported));
            return result.With(result ? TakeText(call, rpg_status.RPG_OK, &exported) : "");
        }

        /// <summary>
        /// Adds exported entities to the world, and gives them in the order in which they were exported.
        /// </summary>
        /// <param name="exported">What <see cref="Export"/> gave.</param>
        /// <param name="elapsed">The seconds that pass for their durations, cooldowns and waits.</param>
        /// <param name="options">For scripts that have changed.</param>
        public ArraySegment<Entity> Import(string exported, double elapsed = 0, LoadOptions? options = null)
        {
            using var call = new Call(this);
            rpg_bytes text = call.Bytes(exported);
            rpg_import_def def = rpg_default_import_def();
            def.elapsed = ToFixed(elapsed);
            def.patch = options == null ? null : options.ToNative(call);
            rpg_entity_list list;
            call.Check(rpg_import(RawWorld, text.data, text.size, &def, &list));
            return call.Entities(list, null);
        }

        private static string TakeText(in Call call, rpg_status status, rpg_saved* saved)
        {
            try
            {
                call.Check(status);
                return Utf8.Decode(saved->text, saved->size);
            }
            finally
            {
                rpg_saved_free(saved);
            }
        }
    }
}
