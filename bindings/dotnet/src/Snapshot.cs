// Snapshots: whole worlds to go back to, and to read on any thread.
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
    /// A world as it was, waiting scripts included. It shares its unchanged memory with the snapshot before it. Any
    /// thread may read or dispose it, while the world ticks and after that is disposed.
    /// </summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        private readonly object gate = new object();
        private rpg_snapshot* native;

        internal Snapshot(rpg_snapshot* native)
        {
            this.native = native;
            Now = rpg_snapshot_now(native);
        }

        /// <summary>Frees a snapshot that was not disposed.</summary>
        ~Snapshot() => Release();

        /// <summary>The ticks that had been run.</summary>
        public long Now { get; }

        /// <inheritdoc/>
        public void Dispose()
        {
            Release();
            GC.SuppressFinalize(this);
        }

        /// <summary>The numbers and user ids of its entities, oldest first.</summary>
        public EntityKey[] ListEntities()
        {
            using var held = new Reference(this);
            var keys = new rpg_entity_key[(int)rpg_snapshot_entities(held.Native, null, 0)];
            fixed (rpg_entity_key* first = keys)
            {
                return EntityKey.Copy(first, rpg_snapshot_entities(held.Native, first, (nuint)keys.Length));
            }
        }

        /// <summary>
        /// The values of an entity, by its number. Unless the snapshot is readable, a stat may be NaN.
        /// </summary>
        /// <exception cref="RpgException">There is no such entity.</exception>
        public Dictionary<string, double> GetValues(ulong entity)
        {
            using var held = new Reference(this);
            rpg_entity_view* view;
            rpg_status status = rpg_snapshot_view(held.Native, entity, &view);
            if (status != rpg_status.RPG_OK)
            {
                bool isMissing = status == rpg_status.RPG_ERROR_STALE;
                string message = isMissing ? $"the snapshot has no entity {entity}" : "out of memory";
                throw new RpgException((ErrorCode)status, message);
            }
            try
            {
                var values = new Dictionary<string, double>();
                for (nuint i = 0; i < view->value_count; i++)
                {
                    values[Utf8.Decode(view->values[i].name)] = ToDouble(view->values[i].value);
                }
                return values;
            }
            finally
            {
                rpg_entity_view_free(view);
            }
        }

        private void Release()
        {
            lock (gate)
            {
                rpg_snapshot_release(native);
                native = null;
            }
        }

        /// <summary>Keeps a snapshot's memory while it is in use, whichever thread disposes it meanwhile.</summary>
        internal readonly ref struct Reference
        {
            public Reference(Snapshot snapshot)
            {
                lock (snapshot.gate)
                {
                    Native = snapshot.native != null
                        ? rpg_snapshot_retain(snapshot.native)
                        : throw new ObjectDisposedException(nameof(Snapshot));
                }
            }

            public rpg_snapshot* Native { get; }

            public void Dispose() => rpg_snapshot_release(Native);
        }
    }

    /// <summary>Names an entity that may not be in the world now.</summary>
    public readonly struct EntityKey
    {
        private EntityKey(rpg_entity_key key) => (Number, UserId) = (key.number, key.user_id);

        /// <summary>See <see cref="Entity.Number"/>.</summary>
        public ulong Number { get; }

        /// <summary>See <see cref="Entity.UserId"/>.</summary>
        public ulong UserId { get; }

        internal static unsafe EntityKey[] Copy(rpg_entity_key* keys, nuint count)
        {
            EntityKey[] copies = count == 0 ? Array.Empty<EntityKey>() : new EntityKey[(int)count];
            for (int i = 0; i < copies.Length; i++)
            {
                copies[i] = new EntityKey(keys[i]);
            }
            return copies;
        }
    }

    /// <summary>
    /// What a restore did to the entities. Numbers are given out again, so deal first with those that went.
    /// </summary>
    public readonly struct Restoration
    {
        internal Restoration(EntityKey[] went, EntityKey[] cameBack) => (Went, CameBack) = (went, cameBack);

        /// <summary>Those that had been spawned since the snapshot. Drop their handles.</summary>
        public EntityKey[] Went { get; }

        /// <summary>Those that had been despawned since the snapshot.</summary>
        public EntityKey[] CameBack { get; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>Whether the tick in progress, or between ticks the next, has been run before a restore.</summary>
        public bool IsResimulating
        {
            get
            {
                using var call = new Call(this);
                return rpg_is_resimulating(RawWorld);
            }
        }

        /// <summary>Keeps the world as it is.</summary>
        /// <param name="readable">
        /// Computes every stat first, for <see cref="Snapshot.GetValues"/>. Rollback does not need it.
        /// </param>
        public Snapshot TakeSnapshot(bool readable = true)
        {
            using var call = new Call(this);
            rpg_snapshot_kind kind =
                readable ? rpg_snapshot_kind.RPG_SNAPSHOT_READABLE : rpg_snapshot_kind.RPG_SNAPSHOT_BARE;
            rpg_snapshot* native;
            rpg_status status = rpg_take_snapshot(RawWorld, kind, &native);
            Snapshot? snapshot = status == rpg_status.RPG_OK ? new Snapshot(native) : null;
            call.Check(status);
            return snapshot!;
        }

        /// <summary>Makes the world what it was. Its inputs, subscriptions, reports and host functions stay.</summary>
        public Restoration Restore(Snapshot snapshot)
        {
            using var call = new Call(this);
            using var held = new Snapshot.Reference(snapshot ?? throw new ArgumentNullException(nameof(snapshot)));
            Names.Clear(); // the world forgets the words that it has first met since the snapshot
            rpg_restoration told;
            call.Check(rpg_restore(RawWorld, held.Native, &told));
            return new Restoration(
                EntityKey.Copy(told.went, told.went_count), EntityKey.Copy(told.came_back, told.came_back_count));
        }
    }
}
