// What the engine calls: print, the log and the file loader. No exception leaves them.
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Native.Api;

namespace RpgRun
{
    public sealed unsafe partial class World
    {
        // IL2CPP can pass only static methods to C, and C's pointers do not keep a delegate alive.
        private static readonly rpg_print_fn PrintCallback = OnPrint;
        private static readonly rpg_log_fn LogCallback = OnLog;
        private static readonly rpg_file_loader_fn LoadFileCallback = OnLoadFile;

        private readonly Action<string>? print;
        private readonly Action<LogLevel, string>? log;
        private readonly Func<string, byte[]?>? loadFile;
        private readonly Arena fileContents = new Arena();

        private bool isInOptionsCallback;

        // The first that Print or Log threw. The engine has no way to hear of it, so it waits until that has returned.
        private Exception? unthrown;

        // The latest exception that became an error of the engine's, and a text by which that error's message is known.
        private (Exception? Exception, string Mention) cause;

        internal void ThrowIfFailed(rpg_status status)
        {
            if (status >= rpg_status.RPG_ERROR_ARGUMENT || unthrown != null)
            {
                Throw(status);
            }
        }

        private void Throw(rpg_status status)
        {
            Exception? inner = null;
            if (callDepth == 1)
            {
                (inner, unthrown) = (unthrown, null);
            }
            if (status >= rpg_status.RPG_ERROR_ARGUMENT)
            {
                string message = Utf8.Decode(rpg_error_message(RawWorld));
                bool isCaused = cause.Exception != null && message.Contains(cause.Mention);
                throw new RpgException((ErrorCode)status, message, isCaused ? cause.Exception : inner);
            }
            if (inner != null)
            {
                ExceptionDispatchInfo.Throw(inner);
            }
        }

        private void SetCallbacks(ref rpg_runtime_def def)
        {
            def.context = (void*)GCHandle.ToIntPtr(self);
            def.print = print == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(PrintCallback);
            def.log = log == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(LogCallback);
            def.load_file = loadFile == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(LoadFileCallback);
        }

        private static World FromContext(void* context) => (World)GCHandle.FromIntPtr((IntPtr)context).Target!;

        [MonoPInvokeCallback(typeof(rpg_print_fn))]
        private static void OnPrint(void* context, byte* text, nuint length)
        {
            World world = FromContext(context);
            world.isInOptionsCallback = true;
            try
            {
                world.print!(Utf8.Decode(text, length - 1));
            }
            catch (Exception exception)
            {
                world.unthrown ??= exception;
            }
            world.isInOptionsCallback = false;
        }

        [MonoPInvokeCallback(typeof(rpg_log_fn))]
        private static void OnLog(void* context, rpg_log_level level, byte* message) =>
            FromContext(context).Log((LogLevel)level, message);

        private void Log(LogLevel level, byte* message)
        {
            isInOptionsCallback = true;
            try
            {
                log?.Invoke(level, Utf8.Decode(message));
            }
            catch (Exception exception)
            {
                unthrown ??= exception;
            }
            isInOptionsCallback = false;
        }

        [MonoPInvokeCallback(typeof(rpg_file_loader_fn))]
        private static rpg_status OnLoadFile(void* context, byte* path, rpg_bytes* contents)
        {
            World world = FromContext(context);
            string name = "";
            world.isInOptionsCallback = true;
            try
            {
                name = Utf8.Decode(path);
                byte[]? bytes = world.loadFile!(name);
                world.fileContents.Rewind(default);
                *contents = world.fileContents.Bytes(bytes.AsSpan());
                return bytes == null ? rpg_status.RPG_ERROR_UNKNOWN : rpg_status.RPG_OK;
            }
            catch (Exception exception)
            {
                world.cause = (exception, name);
                return rpg_status.RPG_ERROR_FILE;
            }
            finally
            {
                world.isInOptionsCallback = false;
            }
        }
    }
}
