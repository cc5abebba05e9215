// Host functions: C# that scripts call.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>What a script has passed to a host function.</summary>
    public readonly ref struct HostArguments
    {
        private readonly Span<Value> values;

        internal HostArguments(Span<Value> values) => this.values = values;

        /// <summary>How many there are.</summary>
        public int Count => values.Length;

        /// <summary>One of them, from 0. As in Lua, one that was left out is nil.</summary>
        public Value this[int index] => index < values.Length ? values[index] : default;
    }

    /// <summary>Answers a script. It may read the world, but not change it. <c>default</c> is nil.</summary>
    public delegate Value HostFunction(HostArguments arguments);

    /// <summary>A <see cref="HostFunction"/> with up to 16 results. It gives how many it has written.</summary>
    public delegate int MultiHostFunction(HostArguments arguments, Span<Value> results);

    public sealed unsafe partial class World
    {
        private static readonly rpg_host_fn HostCallback = OnHostCall;

        // An answer that needs no memory, for an exception that cannot even be described.
        private static readonly byte* LastResort = (byte*)Marshal.StringToCoTaskMemUTF8("it threw an exception");

        private readonly List<Registration> hostFunctions = new List<Registration>();
        private readonly Arena answers = new Arena(); // the texts of the latest host function's results

        /// <summary>
        /// Lets scripts call <c>rpg.host.NAME(...)</c>. In a tick that is run again, it should answer as before.
        /// </summary>
        /// <remarks>
        /// An exception becomes an error in the script. The first one of each function goes to the log too, with its
        /// stack trace.
        /// </remarks>
        public void AddHostFunction(string name, HostFunction function)
        {
            _ = function ?? throw new ArgumentNullException(nameof(function));
            AddHostFunction(name, (arguments, results) =>
            {
                results[0] = function(arguments);
                return 1;
            });
        }

        /// <inheritdoc cref="AddHostFunction(string, HostFunction)"/>
        public void AddHostFunction(string name, MultiHostFunction function)
        {
            using var call = new Call(this);
            byte* text = call.Text(name);
            var added = new Registration(this, name, function ?? throw new ArgumentNullException(nameof(function)));
            hostFunctions.Add(added); // even if it is refused, so that its handle is freed with the world
            IntPtr callback = Marshal.GetFunctionPointerForDelegate(HostCallback);
            call.Check(
                rpg_runtime_add_host_function(RawRuntime, text, callback, (void*)GCHandle.ToIntPtr(added.Handle)));
        }

        private void FreeHostFunctions()
        {
            hostFunctions.ForEach(each => each.Handle.Free());
            hostFunctions.Clear();
            answers.Free();
        }

        [MonoPInvokeCallback(typeof(rpg_host_fn))]
        private static void OnHostCall(void* context, rpg_world* world, rpg_host_call* call)
        {
            var called = (Registration)GCHandle.FromIntPtr((IntPtr)context).Target!;
            try
            {
                called.World.Answer(called, call);
            }
            catch (Exception exception)
            {
                call->error = called.World.Describe(called, exception);
            }
        }

        private void Answer(Registration called, rpg_host_call* question)
        {
            using var call = new Call(this);
            Span<Value> arguments = called.Values.AsSpan(0, (int)question->argument_count);
            for (int i = 0; i < arguments.Length; i++)
            {
                arguments[i] = Value.FromPlain(call, question->arguments[i]);
            }

            Span<Value> results = called.Values.AsSpan(RPG_MAX_HOST_VALUES);
            results.Clear();
            results = results.Slice(0, called.Function(new HostArguments(arguments), results));

            answers.Rewind(default);
            for (int i = 0; i < results.Length; i++)
            {
                (&question->results_0)[i] = results[i].ToPlain(call, answers);
            }
            question->result_count = (nuint)results.Length;
        }

        // An exception's Message and ToString are the game's code, and may throw too.
        private byte* Describe(Registration called, Exception exception)
        {
            try
            {
                cause = (exception, $"rpg.host.{called.Name}:");
                answers.Rewind(default);
                if (!called.HasThrown)
                {
                    called.HasThrown = true;
                    Log(LogLevel.Warning, LenientText($"the host function '{called.Name}' threw {exception}"));
                }
                return LenientText($"{exception.GetType().Name}: {exception.Message}");
            }
            catch (Exception)
            {
                return LastResort;
            }
        }

        private byte* LenientText(string text) => answers.Bytes(Encoding.UTF8.GetBytes(text + '\0').AsSpan()).data;

        private sealed class Registration
        {
            public Registration(World world, string name, MultiHostFunction function)
            {
                (World, Name, Function) = (world, name, function);
                Handle = GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection);
            }

            public World World { get; }
            public string Name { get; }
            public MultiHostFunction Function { get; }
            public GCHandle Handle { get; }
            public bool HasThrown { get; set; }

            /// <summary>The arguments, then the results. Reading runs no script, so calls of it never nest.</summary>
            public Value[] Values { get; } = new Value[2 * RPG_MAX_HOST_VALUES];
        }
    }
}
