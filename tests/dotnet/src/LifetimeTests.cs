// Disposal, finalizers and the collector.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using static RpgRun.Tests.Checks;

namespace RpgRun.Tests
{
    internal static unsafe class LifetimeTests
    {
        public static void EveryHandleOfADisposedWorldThrows()
        {
            World world = NewWorld();
            world.Subscribe(NoticeKind.Display);
            Entity hero = world.Spawn("hero");
            Buff buff = hero.Apply("ward").Value;
            world.RunText("rpg.display({ text = 'hello' })");
            world.Tick();
            Notice notice = world.Poll()[0];
            DisplayHandle display = notice.Display;
            world.Dispose();
            world.Dispose();

            Action[] uses =
            {
                () => world.Tick(), () => _ = world.Now, () => _ = hero["hp"], () => _ = buff.Stacks,
                () => buff.Remove(), () => _ = notice.Name, () => _ = notice.Key, () => _ = display.Text,
            };
            Array.ForEach(uses, use => Throws<ObjectDisposedException>(use));
            False(hero.IsValid || buff.IsValid || display.IsValid);
        }

        public static void NamesThatAGameMakesUpTakeNoLastingMemory()
        {
            using World world = NewWorld(options => options.Limits.Memory = 4 << 20);
            Entity hero = world.Spawn("hero");
            hero.AddTag("player");
            for (int i = 0; i < 60000; i++)
            {
                string tag = "owner." + i.ToString("D40", CultureInfo.InvariantCulture);
                hero.AddTag(tag);
                hero.RemoveTag(tag);
                world.Tick(i % 100 == 0 ? 1 : 0);
            }
            True(hero.Is("player"));
        }

        public static void DisposingFromACallbackWaitsForTheEngine()
        {
            World world = NewWorld();
            bool wasFreedEarly = true;
            world.AddHostFunction("quit", arguments =>
            {
                world.Dispose();
                wasFreedEarly = world.RawWorld == null;
                return "goodbye";
            });
            world.RunText("rpg.rule('end', { run = function() assert(rpg.host.quit() == 'goodbye') end })");
            world.Tick(5);
            Equal((false, true), (wasFreedEarly, world.RawWorld == null));
        }

        public static void CallbacksOutliveCollections()
        {
            var printed = new List<string>();
            using World world = NewWorld(options => options.Print = line => printed.Add(line));
            world.AddHostFunction("collect", arguments =>
            {
                Collect();
                return printed.Count;
            });
            Collect();
            world.RunText("for _ = 1, 3 do print(rpg.host.collect()) end");
            Listed("0|1|2", printed);
        }

        /// <summary>Each world reserves 3 GiB of addresses, by which Linux shows whether it is still there.</summary>
        public static void ADroppedWorldIsFreed()
        {
            const int Count = 20;
            Collect();
            long before = ReservedGibibytes(), during = 0;
            // On a thread of its own, since Mono takes anything on a stack for a reference.
            var thread = new Thread(() =>
            {
                World[] worlds = Enumerable.Range(0, Count).Select(i => NewWorld()).ToArray();
                foreach (World world in worlds)
                {
                    world.AddHostFunction("now", arguments => world.Now); // a cycle through C
                    world.TakeSnapshot();
                }
                during = ReservedGibibytes();
                GC.KeepAlive(worlds);
                Array.Clear(worlds, 0, Count);
            });
            thread.Start();
            thread.Join();
            Collect();
            True(during - before >= 3 * Count);
            True(ReservedGibibytes() - before < Count);
        }

        public static void ASnapshotOutlivesItsWorldButNotItsDisposal()
        {
            World world = NewWorld();
            world.Spawn("hero");
            Snapshot snapshot = world.TakeSnapshot(), disposed = world.TakeSnapshot();
            disposed.Dispose();
            disposed.Dispose();
            Throws<ObjectDisposedException>(() => world.Restore(disposed));
            Throws<ObjectDisposedException>(() => disposed.GetValues(1));
            world.Dispose();
            Equal(100, snapshot.GetValues(1)["hp"]);
        }

        private static void Collect()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            GC.Collect();
        }

        private static long ReservedGibibytes()
        {
            string pages = File.ReadAllText("/proc/self/statm").Split(' ')[0];
            return (long.Parse(pages, CultureInfo.InvariantCulture) * Environment.SystemPageSize) >> 30;
        }
    }
}
