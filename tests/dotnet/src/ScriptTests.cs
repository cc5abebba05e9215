// Creating a world, running scripts, time, and text in both directions.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading;
using static RpgRun.Tests.Checks;

namespace RpgRun.Tests
{
    internal static class ScriptTests
    {
        public static void BadOptionsAreErrors()
        {
            Fails(ErrorCode.Argument, "tick", () => _ = new World(new WorldOptions { TickRate = 0 }));
            Fails(ErrorCode.Argument, "tick", () => _ = new World(new WorldOptions { TickRate = double.NaN }));
            Fails(ErrorCode.Argument, "nesting", () => _ = new World(new WorldOptions { Limits = { Nesting = 49 } }));
        }

        public static void AFailedScriptIsAnExceptionWithItsPlace()
        {
            using World world = NewWorld();
            Fails(ErrorCode.Script, "quest.lua:2: no way", () => world.RunText("\nerror('no way')", "quest.lua"));
            Fails(ErrorCode.File, "missing.lua", () => world.RunFile("missing.lua"));
            world.RunText("rpg.tick(2) error('late')");
            True(world.WantsTick);
            Fails(ErrorCode.Script, "late", () => world.Tick(5));
            Equal(2, world.Now);
        }

        public static void AFailedRuleIsAReport()
        {
            var logged = new List<LogLevel>();
            using World world = NewWorld(options => options.Log = (level, message) => logged.Add(level));
            world.RunText("rpg.rule('bad', { on = 'shout', run = function() error('hoarse') end })");
            world.WorldEntity.Emit("shout");
            world.WorldEntity.Emit("shout");
            world.Tick();
            Report report = world.ListReports().Single();
            Equal((ErrorCode.Script, 2UL), (report.Code, report.Count));
            Mentions("hoarse", report.Message);
            Listed("Error", logged);
            world.ClearReports();
            Equal(0, world.ListReports().Count);
        }

        public static void ScriptsComeFromALoaderAndAreReloaded()
        {
            var files = new Dictionary<string, string>
            {
                ["pack/main.lua"] = "require 'stats' require 'extra' rpg.spawn(arg[1])",
                ["pack/stats.lua"] = "rpg.stat('luck', { base = 1 })",
                ["mods/extra.lua"] = "",
            };
            using var world = new World(new WorldOptions
            {
                LoadFile = path => files.TryGetValue(path, out string? text) ? Encoding.UTF8.GetBytes(text) : null,
            });
            world.AddFolder("mods");
            world.SetArguments("main", "Ann");
            world.RunFile("pack/main.lua");
            Entity ann = world.FindEntity("Ann")!.Value;
            Equal(1, ann["luck"]);
            files["pack/stats.lua"] = "rpg.stat('luck', { base = 7 })";
            world.Reload("stats");
            Equal(7, ann["luck"]);
            Fails(ErrorCode.Script, "absent", () => world.RunText("require 'absent'"));
        }

        public static void RealTimeBecomesTicks()
        {
            using World world = NewWorld();
            True(world.IsIdle);
            Pacing pacing = world.Advance(0.25);
            Equal((2, 0.5, 0.2), (pacing.Ticks, Math.Round(pacing.Fraction, 6), world.Time));
            world.SetCatchUp(1);
            Equal(2, world.Advance(3).Dropped);
            Fails(ErrorCode.Argument, "", () => world.Advance(-1));
            Throws<ArgumentOutOfRangeException>(() => world.Tick(-1));

            Equal((false, null), (world.IsStopped, world.Outcome));
            world.RunText("rpg.metric('kills', 2.5) rpg.stop('won')");
            Equal((true, "won", 2.5, 0.0),
                (world.IsStopped, world.Outcome, world.Metric("kills"), world.Metric("other")));
        }

        public static void TextIsUtf8BothWays()
        {
            const string Name = "Zoë 龍 🐉";
            var printed = new List<string>();
            using World world = NewWorld(options => options.Print = printed.Add);
            Entity dragon = world.Spawn(Name);
            dragon.AddTag("größe");
            world.RunText("local e = rpg.entity(1) print(e.name, #e.name, e:is('größe'))");
            world.RunText($"print() print('{new string('é', 9000)}')");
            Listed($"{Name}\t13\ttrue||{new string('é', 9000)}", printed);
            Equal(Name, dragon.Name);
            Listed("größe", dragon.ListTags());
        }

        public static void TextThatCCannotHoldIsRefused()
        {
            using World world = NewWorld();
            Throws<ArgumentException>(() => world.Spawn("cut\0short"));
            Throws<ArgumentException>(() => world.Spawn("half \ud83d"));
            Throws<ArgumentNullException>(() => world.RunText(null!));
            Throws<ArgumentNullException>(() => _ = world.WorldEntity[null!]);
            Fails(ErrorCode.Argument, "", () => _ = world.WorldEntity["gold\0en"]);
            Fails(ErrorCode.Argument, "", () => world.Spawn(null!));
            Equal(0, world.ListEntities().Count);
        }

        public static void LabelsAndLinesAreTranslated()
        {
            using World world = NewWorld();
            world.LoadStrings("de.csv", Encoding.UTF8.GetBytes(
                "key,de\nAttack,Stärke\n{dps} a second,{dps} je Sekunde\nGold {gold},Geld {gold}\n"));
            world.RunText("rpg.display({ text = 'Gold {gold}' })");
            Equal("Attack", world.Label(DefinitionKind.Value, "attack"));
            Equal("Stärke", world.Label(DefinitionKind.Value, "attack", "de"));
            Equal("5 je Sekunde", world.Spawn("hero").Apply("burning").Value.Describe("de"));
            Equal("Geld 0", world.ListDisplays()[0].Describe("de"));
            Listed("blessed|mighty", world.ListDefinitions(DefinitionKind.Trait));
        }

        /// <summary>That is the stack of a main thread on Windows. An overflow would end the process.</summary>
        public static void RunawayScriptsFitAThreadOfOneMebibyte()
        {
            var logged = new List<string>();
            using World world = NewWorld(options =>
                (options.Log, options.Limits.Nesting) = ((level, message) => logged.Add(message), 48));
            world.AddHostFunction("fail", arguments => throw new FormatException());
            world.RunText(@"
                local function dive(depth, last)
                  if depth == 0 then return last() end
                  return (('x'):gsub('.', function() dive(depth - 1, last) end))
                end
                rpg.trait('echo', { each = true, reentrant = true, on_shout = function(self)
                  pcall(rpg.host.fail)
                  dive(20, function() self.owner:emit('shout') end)
                end })");
            Entity hero = world.Spawn("hero");
            var thread = new Thread(() => hero.Emit("shout"), 1 << 20);
            thread.Start();
            thread.Join();
            Mentions("stack", logged.Last());
        }
    }
}
