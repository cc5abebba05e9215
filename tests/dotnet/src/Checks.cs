// Assertions, and the world that most tests start from.
using System;
using System.Collections.Generic;

namespace RpgRun.Tests
{
    internal static class Checks
    {
        /// <summary>
        /// A world of rules.lua at ten ticks a second. Unless it has another log, a message fails the test.
        /// </summary>
        public static World NewWorld(Action<WorldOptions>? change = null)
        {
            var options = new WorldOptions
            {
                TickRate = 10,
                Log = (level, message) => throw new InvalidOperationException($"the log said: {message}"),
            };
            change?.Invoke(options);
            var world = new World(options);
            world.RunFile("tests/dotnet/rules.lua");
            return world;
        }

        public static void Equal<T>(T expected, T actual)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
            {
                throw new InvalidOperationException($"expected <{expected}>, but got <{actual}>");
            }
        }

        public static void True(bool condition) => Equal(true, condition);

        public static void False(bool condition) => Equal(false, condition);

        /// <summary>The items, as their texts with a bar between them.</summary>
        public static void Listed<T>(string expected, IEnumerable<T> items) => Equal(expected, string.Join("|", items));

        public static void Mentions(string part, string text) => Equal(part, text.Contains(part) ? part : text);

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}, but nothing was thrown");
        }

        public static RpgException Fails(ErrorCode code, string mention, Action action)
        {
            RpgException exception = Throws<RpgException>(action);
            Mentions(mention, exception.Message);
            Equal(code, exception.Code);
            return exception;
        }
    }
}
