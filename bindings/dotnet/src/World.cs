// A world's life: creating it, guarding calls into it, and freeing it.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>
    /// A world, and the sandboxed Lua that runs its rules. It belongs to one thread at a time.
    /// An error is an <see cref="RpgException"/>, and a refusal a <see cref="Result"/>.
    /// </summary>
    /// <remarks>
    /// A method that gives a list takes an optional buffer. The list is the start of that buffer if it fits there,
    /// which makes no garbage, and otherwise a new array.
    /// </remarks>
    public sealed unsafe partial class World : IDisposable
    {
        private GCHandle self; // the callbacks' context; weak, so that a world that is dropped is finalized
        private int callDepth;

        /// <summary>Creates an empty world.</summary>
        /// <exception cref="RpgException">An option is out of range, or memory is out.</exception>
        public World(WorldOptions? options = null)
        {
            NeedMatchingLibrary();
            options ??= new WorldOptions();
            (print, log, loadFile) = (options.Print, options.Log, options.LoadFile);
            self = GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection);

            rpg_runtime_def def = rpg_default_runtime_def();
            def.world.seed = options.Seed ?? def.world.seed;
            def.world.tick_rate = options.TickRate.HasValue ? ToFixed(options.TickRate.Value) : def.world.tick_rate;
            def.world.stack_size = options.StackSize;
            options.Limits.Override(ref def.world.limits);
            SetCallbacks(ref def);

            rpg_runtime* runtime;
            rpg_status status = rpg_runtime_create(&def, &runtime);
            if (status != rpg_status.RPG_OK)
            {
                throw new RpgException((ErrorCode)status, Utf8.Decode(rpg_error_message(null)));
            }
            RawRuntime = runtime;
            RawWorld = rpg_runtime_world(runtime);
        }

        /// <summary>Frees a world that was not disposed.</summary>
        ~World()
        {
            IsDisposed = true;
            Free();
        }

        /// <summary>
        /// Once it is, any use of the world or of its handles is an <see cref="ObjectDisposedException"/>.
        /// </summary>
        public bool IsDisposed { get; private set; }

        /// <summary>
        /// For the functions of <see cref="Api"/> that have no method here. It is null once the world is freed. Restore
        /// only through <see cref="Restore"/>, which also renews the names that this class has looked up.
        /// </summary>
        public rpg_world* RawWorld { get; private set; }

        /// <inheritdoc cref="RawWorld"/>
        public rpg_runtime* RawRuntime { get; private set; }

        internal Arena Arguments { get; } = new Arena();

        internal Dictionary<string, rpg_name> Names { get; } = new Dictionary<string, rpg_name>();

        internal HashSet<string> KeptNames { get; } = new HashSet<string>();

        internal StringPool Words { get; } = new StringPool();

        internal StringPool Sentences { get; } = new StringPool();

        /// <summary>
        /// Frees the world, and runs no script. From a callback, it is freed when the engine has returned.
        /// </summary>
        public void Dispose()
        {
            IsDisposed = true;
            if (callDepth == 0)
            {
                Free();
            }
            GC.SuppressFinalize(this);
        }

        internal void Enter()
        {
            if (IsDisposed)
            {
                throw new ObjectDisposedException(nameof(World));
            }
            if (isInOptionsCallback)
            {
                throw new InvalidOperationException("The world cannot be used from its Print, Log or LoadFile.");
            }
            callDepth++;
        }

        internal void Leave()
        {
            if (--callDepth == 0)
            {
                cause = default;
                if (IsDisposed)
                {
                    Free();
                }
            }
        }

        // Structs grow between minor releases, and C would write beyond the ones that this assembly has.
        private static void NeedMatchingLibrary()
        {
            var found = new Version(Utf8.Decode(rpg_version()));
            var expected = new Version(HeaderVersion);
            if (found.Major != expected.Major || found.Minor != expected.Minor)
            {
                throw new NotSupportedException($"This binding is for librpg {expected}, but {found} was loaded.");
            }
        }

        private void Free()
        {
            if (RawRuntime != null)
            {
                _ = rpg_runtime_destroy(RawRuntime); // it fails only inside a callback
                RawRuntime = null;
                RawWorld = null;
            }
            if (self.IsAllocated)
            {
                self.Free();
            }
            Arguments.Free();
            FreeHostFunctions();
            fileContents.Free();
        }
    }
}
