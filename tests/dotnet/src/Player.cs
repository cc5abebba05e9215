// Plays a script as rpgrun does, so that output, checksums and saves can be compared with C's.
using System;
using System.Collections.Generic;
using System.IO;
using static System.Globalization.CultureInfo;

namespace RpgRun.Tests
{
    internal static class Player
    {
        private const double LongestRunSeconds = 600;

        /// <summary>
        /// SCRIPT [ARG...], with rpgrun's --seed, --tick-rate, --memory, --budget, --ticks, --load, --save and
        /// --checksum.
        /// </summary>
        public static int Play(string[] arguments)
        {
            var settings = new WorldOptions();
            var words = new List<string>();
            string? load = null, save = null;
            long? ticks = null;
            bool showsChecksum = false;
            for (int i = 0; i < arguments.Length; i++)
            {
                string Next() => arguments[++i];
                switch (arguments[i])
                {
                    case "--seed": settings.Seed = ulong.Parse(Next(), InvariantCulture); break;
                    case "--tick-rate": settings.TickRate = double.Parse(Next(), InvariantCulture); break;
                    case "--memory": settings.Limits.Memory = ulong.Parse(Next(), InvariantCulture) << 20; break;
                    case "--budget": settings.Limits.CallInstructions = ulong.Parse(Next(), InvariantCulture); break;
                    case "--ticks": ticks = long.Parse(Next(), InvariantCulture); break;
                    case "--load": load = Next(); break;
                    case "--save": save = Next(); break;
                    case "--checksum": showsChecksum = true; break;
                    default: words.Add(arguments[i]); break;
                }
            }

            using var world = new World(settings);
            world.SetArguments(words.ToArray());
            world.RunFile(words[0]);
            while (world.WantsTick)
            {
                world.Tick();
            }
            if (load != null)
            {
                world.Load(File.ReadAllText(load));
            }
            long? end = world.Now + ticks;
            while (!world.IsStopped
                && (end.HasValue ? world.Now < end : !world.IsIdle && world.Time < LongestRunSeconds))
            {
                world.Tick();
            }
            if (save != null)
            {
                File.WriteAllText(save, world.Save());
            }
            if (showsChecksum)
            {
                Console.WriteLine($"{world.Checksum():x16}");
            }
            return world.ListReports().Count == 0 ? 0 : 1;
        }
    }
}
