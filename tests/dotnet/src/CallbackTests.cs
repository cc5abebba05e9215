// Host functions, and what happens when a callback throws or calls back.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using static RpgRun.Tests.Checks;

namespace RpgRun.Tests
{
    internal static class CallbackTests
    {
        public static void EveryKindOfValueGoesBothWays()
        {
            using World world = NewWorld();
            world.Spawn("hero");
            string heard = "";
            world.AddHostFunction("echo", (arguments, results) =>
            {
                for (int i = 0; i < arguments.Count; i++)
                {
                    results[i] = arguments[i];
                }
                heard = string.Join("|", results[..arguments.Count].ToArray());
                return arguments.Count;
            });
            world.AddHostFunction("life", arguments => arguments[0].AsEntity()["hp"] + arguments[1].AsNumber());
            world.AddHostFunction("nothing", arguments => arguments[3]);
            world.RunText(@"
                assert(select('#', rpg.host.echo(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)) == 16)
                local long = ('ü'):rep(5000)
                local first, second = rpg.host.echo(long, long .. '!')
                assert(first == long and second == long .. '!')
                local hero = rpg.entity(1)
                local a, b, c, d, e, f = rpg.host.echo(1.5, false, 'ß', nil, hero, true)
                assert(a == 1.5 and b == false and c == 'ß' and d == nil and e == hero and f == true)
                assert(rpg.host.life(hero, 1) == 101 and rpg.host.nothing() == nil)");
            Equal("1.5|false|ß|nil|hero (id 1)|true", heard);
            Fails(ErrorCode.Duplicate, "echo", () => world.AddHostFunction("echo", arguments => 1));
        }

        public static void AnExceptionInARulesHostFunctionIsAReportAndTheWorldTicksOn()
        {
            var logged = new List<string>();
            using World world = NewWorld(options => options.Log = (level, message) => logged.Add(message));
            world.AddHostFunction("weather", arguments => throw new IOException("no sky"));
            world.RunText("rpg.rule('ask', { on = 'shout', run = function() rpg.host.weather() end })");
            Entity hero = world.Spawn("hero");
            hero.Apply("burning");
            for (int i = 0; i < 10; i++)
            {
                hero.Emit("shout");
                world.Tick();
            }
            Equal((10, 95, 10UL), (world.Now, hero["hp"], world.ListReports().Single().Count));
            Equal(2, logged.Count);
            Mentions(nameof(CallbackTests), logged[0]); // the stack trace
            Mentions("rpg.host.weather: IOException: no sky", logged[1]);
        }

        public static void AnExceptionThatFailsACallIsItsInnerException()
        {
            var thrown = new IOException("no sky");
            using World world = NewWorld(options => options.Log = null);
            world.AddHostFunction("weather", arguments => throw thrown);
            Equal(thrown, Fails(ErrorCode.Script, "no sky", () => world.RunText("rpg.host.weather()")).InnerException);
            Equal(null, Fails(ErrorCode.Script, "other", () =>
                world.RunText("pcall(rpg.host.weather) error('other')")).InnerException);

            using var packed = new World(new WorldOptions { LoadFile = path => throw thrown });
            Equal(thrown, Fails(ErrorCode.File, "main.lua", () => packed.RunFile("main.lua")).InnerException);
            packed.Tick();
        }

        public static void BadAnswersAreErrorsInTheScript()
        {
            using World world = NewWorld(options => options.Log = null);
            world.AddHostFunction("many", (arguments, results) => 17);
            world.AddHostFunction("nan", arguments => double.NaN);
            world.AddHostFunction("zero", arguments => "a\0b");
            world.AddHostFunction("cast", arguments => arguments[0].AsText());
            world.AddHostFunction("broken", arguments => throw new FormatException("half \ud83d"));
            world.AddHostFunction("worse", arguments => throw new UnspeakableException());
            foreach (string name in new[] { "many", "nan", "zero", "cast", "broken", "worse" })
            {
                Fails(ErrorCode.Script, $"rpg.host.{name}: ", () => world.RunText($"rpg.host.{name}(1)"));
            }
            world.Tick();
        }

        public static void AHostFunctionMayOnlyRead()
        {
            using World world = NewWorld();
            using Snapshot snapshot = world.TakeSnapshot();
            Entity hero = world.Spawn("hero");
            Action[] changes =
            {
                () => world.Tick(), () => hero.Damage(1), () => world.Spawn("other"), () => world.Poll(),
                () => world.Restore(snapshot), () => world.RunText(""), () => world.Save(),
            };
            world.AddHostFunction("meddle", arguments =>
                changes.Count(change => Throws<RpgException>(change).Code == ErrorCode.State));
            world.RunText("assert(rpg.host.meddle() == 7)");
            Equal((0, 100), (world.Now, hero["hp"]));
        }

        public static void AHostFunctionLeavesTheArgumentsOfTheCallAroundItAlone()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero");
            world.AddHostFunction("busy", arguments => hero.Eval("1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9"));
            world.RunText("rpg.entity(1):watch('x', function() rpg.world.gold = rpg.host.busy() end)");
            Entity[] both = { hero, world.Spawn("other") };
            world.SetPositions(both, new[] { new Position(1, 2), new Position(3, 4) });
            Equal((45, new Position(3, 4)), (world.WorldEntity["gold"], both[1].Position));
        }

        public static void WhatPrintOrTheLogThrowsComesOutOfTheCall()
        {
            using World world = NewWorld(options =>
            {
                options.Print = line => throw new IOException(line);
                options.Log = (level, message) => throw new FormatException();
            });
            Equal("one",
                Throws<IOException>(() => world.RunText("print('one') print('two') rpg.world.gold = 1")).Message);
            Equal(1, world.WorldEntity["gold"]);
            world.RunText("rpg.rule('bad', { run = function() error('no') end })");
            Throws<FormatException>(() => world.Tick());
            world.Tick();
            Equal(2, world.Now);
        }

        public static void PrintMayNotUseTheWorld()
        {
            World? world = null;
            using (world = NewWorld(options => options.Print = line => world!.Spawn(line)))
            {
                Mentions("Print", Throws<InvalidOperationException>(() => world.RunText("print('hero')")).Message);
                Equal(0, world.ListEntities().Count);
            }
        }

        private sealed class UnspeakableException : Exception
        {
            public override string Message => throw new InvalidOperationException();
        }
    }
}
