// Refusals: what play can cause, and so no exception.
using System;
using static RpgRun.Native.rpg_status;

namespace RpgRun
{
    /// <summary>Why the world did not do what it was asked.</summary>
    public enum Refusal
    {
        /// <summary>It was done.</summary>
        None = RPG_OK,
        /// <summary>The entity was despawned, or the buff or modifier has ended.</summary>
        Gone = RPG_REFUSED_GONE,
        /// <summary>The entity is dead.</summary>
        Dead = RPG_REFUSED_DEAD,
        /// <summary>The entity is alive, and so cannot be revived.</summary>
        Alive = RPG_REFUSED_ALIVE,
        /// <summary>The entity is immune.</summary>
        Immune = RPG_REFUSED_IMMUNE,
        /// <summary>A hook or a step cancelled it.</summary>
        Cancelled = RPG_REFUSED_CANCELLED,
        /// <summary>The entity's buffs are being cleared.</summary>
        Clearing = RPG_REFUSED_CLEARING,
        /// <summary>The buff would have no time left.</summary>
        Expired = RPG_REFUSED_EXPIRED,
        /// <summary>It is the world's own entity.</summary>
        Protected = RPG_REFUSED_PROTECTED,
        /// <summary>It would pass a limit on hooks or events that cause one another.</summary>
        Loop = RPG_REFUSED_LOOP,
        /// <summary>It would pass a limit on the work of one tick.</summary>
        Overload = RPG_REFUSED_OVERLOAD,
        /// <summary>A flag blocks the ability: see <see cref="AbilityInfo.Blocker"/>.</summary>
        Blocked = RPG_REFUSED_BLOCKED,
        /// <summary>The caster is casting or channelling already.</summary>
        Casting = RPG_REFUSED_CASTING,
        /// <summary>The caster has not learned the ability.</summary>
        Unlearned = RPG_REFUSED_UNLEARNED,
        /// <summary>The ability's <c>when</c> is false.</summary>
        Unavailable = RPG_REFUSED_UNAVAILABLE,
        /// <summary>The ability has no charge left.</summary>
        Cooldown = RPG_REFUSED_COOLDOWN,
        /// <summary>The caster cannot pay.</summary>
        Cost = RPG_REFUSED_COST,
        /// <summary>The ability cannot have that target.</summary>
        Target = RPG_REFUSED_TARGET,
        /// <summary>The target is too far away.</summary>
        Range = RPG_REFUSED_RANGE,
        /// <summary>There is no cast to interrupt.</summary>
        Idle = RPG_REFUSED_IDLE,
        /// <summary>The item has no room for the affix.</summary>
        Full = RPG_REFUSED_FULL,
        /// <summary>An event is queued between an entity that would leave and one that would stay.</summary>
        Busy = RPG_REFUSED_BUSY,
    }

    /// <summary>Whether the world did what it was asked. It can stand as the condition of an <c>if</c>.</summary>
    public readonly struct Result
    {
        internal Result(Refusal refusal) => Refusal = refusal;

        /// <summary>Why not; <see cref="Refusal.None"/> if it was done.</summary>
        public Refusal Refusal { get; }

        /// <summary>Whether it was done.</summary>
        public bool Ok => Refusal == Refusal.None;

        /// <summary>Whether it was done.</summary>
        public static implicit operator bool(Result result) => result.Ok;

        /// <inheritdoc/>
        public override string ToString() => Ok ? "Ok" : Refusal.ToString();

        internal Result<T> With<T>(T value) => new Result<T>(Refusal, value);
    }

    /// <summary>A value, or else why the world refused. It can stand as the condition of an <c>if</c>.</summary>
    public readonly struct Result<T>
    {
        private readonly T value;

        internal Result(Refusal refusal, T value) => (Refusal, this.value) = (refusal, value);

        /// <summary>Why there is no value; <see cref="Refusal.None"/> if there is.</summary>
        public Refusal Refusal { get; }

        /// <summary>Whether it was done.</summary>
        public bool Ok => Refusal == Refusal.None;

        /// <summary>What came of it.</summary>
        /// <exception cref="InvalidOperationException">It was refused.</exception>
        public T Value => Ok ? value : throw new InvalidOperationException($"The call was refused: {Refusal}.");

        /// <summary>Whether it was done.</summary>
        public static implicit operator bool(Result<T> result) => result.Ok;

        /// <summary>What came of it, or zero or null if it was refused.</summary>
        public T? GetValueOrDefault() => Ok ? value : default;

        /// <inheritdoc/>
        public override string ToString() => Ok ? $"{value}" : Refusal.ToString();
    }
}
