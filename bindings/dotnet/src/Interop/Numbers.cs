// Converts between doubles and the engine's fixed point, rounding as scripts' numbers are rounded.
using RpgRun.Native;
using static RpgRun.Native.Api;

namespace RpgRun.Interop
{
    internal static class Numbers
    {
        private const long ExactInADouble = 1L << 53;

        /// <summary>What does not fit gives a number that the engine refuses.</summary>
        public static long ToFixed(double value) => rpg_number_of(value);

        public static long ToFixed(double? value) => value.HasValue ? rpg_number_of(value.Value) : RPG_NONE;

        /// <summary><c>RPG_NONE</c> gives NaN.</summary>
        public static double ToDouble(long number)
        {
            if (number > -ExactInADouble && number < ExactInADouble)
            {
                return (double)number / RPG_ONE;
            }
            return number == RPG_NONE ? double.NaN : rpg_number_to_double(number);
        }

        public static double? ToOptional(long number) => number == RPG_NONE ? null : ToDouble(number);

        public static rpg_point ToPoint(Position position) =>
            new rpg_point { x = ToFixed(position.X), y = ToFixed(position.Y), z = ToFixed(position.Z) };

        public static Position ToPosition(rpg_point point) =>
            new Position(ToDouble(point.x), ToDouble(point.y), ToDouble(point.z));
    }
}
