// A place in the world.
using System;

namespace RpgRun
{
    /// <summary>The values <c>x</c>, <c>y</c> and <c>z</c> of an entity, or any other point.</summary>
    public readonly struct Position : IEquatable<Position>
    {
        /// <summary>A game in two dimensions leaves out <paramref name="z"/>.</summary>
        public Position(double x, double y, double z = 0) => (X, Y, Z) = (x, y, z);

        /// <summary>The first coordinate.</summary>
        public double X { get; }

        /// <summary>The second coordinate.</summary>
        public double Y { get; }

        /// <summary>The third coordinate.</summary>
        public double Z { get; }

        /// <summary>Whether all coordinates are equal.</summary>
        public static bool operator ==(Position left, Position right) => left.Equals(right);

        /// <summary>Whether any coordinate differs.</summary>
        public static bool operator !=(Position left, Position right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Position other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Position other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }
}
