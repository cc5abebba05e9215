// What a world is created with.
using System;
using RpgRun.Native;

namespace RpgRun
{
    /// <summary>How serious a message of the log is.</summary>
    public enum LogLevel
    {
        /// <summary>Something is probably not what was meant.</summary>
        Warning = rpg_log_level.RPG_LOG_WARNING,
        /// <summary>A rule or hook failed: there is a new <see cref="Report"/>.</summary>
        Error = rpg_log_level.RPG_LOG_ERROR,
    }

    /// <summary>The settings of a new world. Its three callbacks may not use the world.</summary>
    public sealed class WorldOptions
    {
        /// <summary>Seeds the dice. Null is the engine's default, 1.</summary>
        public ulong? Seed { get; set; }

        /// <summary>Ticks a second. Null is the engine's default, 60.</summary>
        public double? TickRate { get; set; }

        /// <summary>Part of the simulation: peers must agree on them.</summary>
        public Limits Limits { get; } = new Limits();

        /// <summary>
        /// The most bytes of stack that a call of the world may take, from 256 KiB. At 0 it may take what its thread has.
        /// A script that would nest deeper gets an error.
        /// </summary>
        public uint StackSize { get; set; }

        /// <summary>Hears each <c>print</c> of a script, without its newline. The default is the console.</summary>
        public Action<string>? Print { get; set; } = Console.WriteLine;

        /// <summary>
        /// Hears each warning and each new <see cref="Report"/>. The default is the standard error stream.
        /// </summary>
        public Action<LogLevel, string>? Log { get; set; } =
            (level, message) => Console.Error.WriteLine($"{level}: {message}");

        /// <summary>
        /// Reads scripts and sheets in place of the disk. It gets a path such as <c>rules/buffs.lua</c>, and gives
        /// null if there is no such file.
        /// </summary>
        public Func<string, byte[]?>? LoadFile { get; set; }
    }

    /// <summary>What keeps faulty scripts in check. One that is null keeps the engine's default.</summary>
    public sealed class Limits
    {
        /// <summary>Bytes, scripts included. The world reserves three times as much address space.</summary>
        public ulong? Memory { get; set; }

        /// <summary>Instructions in one call of a script, between two waits; 0 switches all counting off.</summary>
        public ulong? CallInstructions { get; set; }

        /// <summary>Instructions in all the hooks and watchers that one call causes; 0 is no limit.</summary>
        public ulong? CascadeInstructions { get; set; }

        /// <summary>Instructions in one tick; 0 is no limit.</summary>
        public ulong? TickInstructions { get; set; }

        /// <summary>Hooks and watchers inside one another.</summary>
        public uint? Nesting { get; set; }

        /// <summary>The calls that one hook or watcher causes.</summary>
        public uint? CascadeCalls { get; set; }

        /// <summary>Events that cause events in one tick.</summary>
        public uint? Generations { get; set; }

        /// <summary>Events that rules raise in one tick.</summary>
        public uint? TickEvents { get; set; }

        /// <summary>Entities, but for those that the host owns.</summary>
        public uint? Entities { get; set; }

        /// <summary>Runs of rules that are waiting.</summary>
        public uint? WaitingRuns { get; set; }

        /// <summary>Triggers that are held for a busy rule.</summary>
        public uint? HeldTriggers { get; set; }

        /// <summary>Delayed events.</summary>
        public uint? Timers { get; set; }

        /// <summary>Displays.</summary>
        public uint? Displays { get; set; }

        /// <summary>Buffs, traits, items and affixes on one entity.</summary>
        public uint? EffectsPerEntity { get; set; }

        internal void Override(ref rpg_limits limits)
        {
            limits.memory = Memory ?? limits.memory;
            limits.call_instructions = CallInstructions ?? limits.call_instructions;
            limits.cascade_instructions = CascadeInstructions ?? limits.cascade_instructions;
            limits.tick_instructions = TickInstructions ?? limits.tick_instructions;
            limits.nesting = Nesting ?? limits.nesting;
            limits.cascade_calls = CascadeCalls ?? limits.cascade_calls;
            limits.generations = Generations ?? limits.generations;
            limits.tick_events = TickEvents ?? limits.tick_events;
            limits.entities = Entities ?? limits.entities;
            limits.waiting_runs = WaitingRuns ?? limits.waiting_runs;
            limits.held_triggers = HeldTriggers ?? limits.held_triggers;
            limits.timers = Timers ?? limits.timers;
            limits.displays = Displays ?? limits.displays;
            limits.effects_per_entity = EffectsPerEntity ?? limits.effects_per_entity;
        }
    }
}
