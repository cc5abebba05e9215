// Errors: a mistake of the caller's or of a script's, or a limit.
using System;
using static RpgRun.Native.rpg_status;

namespace RpgRun
{
    /// <summary>The kind of an error.</summary>
    public enum ErrorCode
    {
        /// <summary>A value is out of range, or a name is of the wrong kind.</summary>
        Argument = RPG_ERROR_ARGUMENT,
        /// <summary>A name is not defined.</summary>
        Unknown = RPG_ERROR_UNKNOWN,
        /// <summary>A name or a user id is taken.</summary>
        Duplicate = RPG_ERROR_DUPLICATE,
        /// <summary>A formula does not compile.</summary>
        Formula = RPG_ERROR_FORMULA,
        /// <summary>The entity, buff or display that was read is no more.</summary>
        Stale = RPG_ERROR_STALE,
        /// <summary>The call came at the wrong moment, as a change from a host function does.</summary>
        State = RPG_ERROR_STATE,
        /// <summary>A file or a save cannot be read or written.</summary>
        File = RPG_ERROR_FILE,
        /// <summary>A script does not compile, or raised an error.</summary>
        Script = RPG_ERROR_SCRIPT,
        /// <summary>A script ran for too long.</summary>
        Budget = RPG_ERROR_BUDGET,
        /// <summary>Hooks or events caused one another without end.</summary>
        Loop = RPG_ERROR_LOOP,
        /// <summary>A tick had too much work.</summary>
        Overload = RPG_ERROR_OVERLOAD,
        /// <summary>Memory is out, or another of the <see cref="Limits"/> was reached.</summary>
        Limit = RPG_ERROR_LIMIT,
        /// <summary>A tick did not go as it went before.</summary>
        Desync = RPG_ERROR_DESYNC,
    }

    /// <summary>An error of the engine's. The world can still be used.</summary>
    public sealed class RpgException : Exception
    {
        internal RpgException(ErrorCode code, string message, Exception? cause = null)
            : base(message, cause) => Code = code;

        /// <summary>The kind of error.</summary>
        public ErrorCode Code { get; }
    }

    /// <summary>A fault of a rule or hook, which had no caller to throw to.</summary>
    public readonly struct Report
    {
        internal Report(ErrorCode code, string message, ulong count) => (Code, Message, Count) = (code, message, count);

        /// <summary>The kind of fault.</summary>
        public ErrorCode Code { get; }

        /// <summary>What went wrong the first time, and where.</summary>
        public string Message { get; }

        /// <summary>How often it has happened.</summary>
        public ulong Count { get; }
    }
}
