// The clock: ticks, and real time as ticks.
using System;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    /// <summary>What <see cref="World.Advance"/> made of some real time.</summary>
    public readonly struct Pacing
    {
        internal Pacing(rpg_pacing pacing) =>
            (Ticks, Fraction, Dropped) = ((int)pacing.ticks, pacing.fraction, pacing.dropped);

        /// <summary>The ticks that were run.</summary>
        public int Ticks { get; }

        /// <summary>How much of the next tick has passed, from 0 to below 1: for interpolation.</summary>
        public double Fraction { get; }

        /// <summary>The seconds that were lost to a stall: see <see cref="World.SetCatchUp"/>.</summary>
        public double Dropped { get; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>The ticks that have been run.</summary>
        public long Now
        {
            get
            {
                using var call = new Call(this);
                return rpg_now(RawWorld);
            }
        }

        /// <summary>The simulated seconds.</summary>
        public double Time
        {
            get
            {
                using var call = new Call(this);
                return ToDouble(rpg_time(RawWorld));
            }
        }

        /// <summary>Whether no tick can change anything until the world is changed from outside.</summary>
        public bool IsIdle
        {
            get
            {
                using var call = new Call(this);
                return rpg_is_idle(RawWorld);
            }
        }

        /// <summary>Runs ticks. A fault of a rule or hook is a <see cref="Report"/>, and no exception.</summary>
        /// <exception cref="RpgException">A main script that was waiting for a tick failed.</exception>
        public void Tick(int count = 1)
        {
            if (count < 0)
            {
                throw new ArgumentOutOfRangeException(nameof(count), count, "A count of ticks cannot be negative.");
            }
            using var call = new Call(this);
            for (int i = 0; i < count && !IsDisposed; i++)
            {
                call.Check(rpg_runtime_tick(RawRuntime));
            }
        }

        /// <summary>Runs the ticks that a frame's real time makes due, but none once the world is stopped.</summary>
        /// <exception cref="RpgException">A main script that was waiting for a tick failed.</exception>
        public Pacing Advance(double seconds)
        {
            using var call = new Call(this);
            rpg_pacing pacing;
            call.Check(rpg_runtime_advance(RawRuntime, seconds, &pacing));
            return new Pacing(pacing);
        }

        /// <summary>Sets the most real time that one <see cref="Advance"/> counts: 0.25 seconds at first.</summary>
        public void SetCatchUp(double seconds)
        {
            using var call = new Call(this);
            call.Check(rpg_set_catch_up(RawWorld, seconds));
        }
    }
}
