// A frame allocates nothing on the managed heap.
using System;
using System.Linq;
using static RpgRun.Tests.Checks;

namespace RpgRun.Tests
{
    internal static class GarbageTests
    {
        private const int Frames = 200;

        public static void TheCounterSeesOneSmallObject()
        {
            object? kept = null;
            True(BytesAllocated(() => kept = new object()) >= Frames * 16);
            GC.KeepAlive(kept);
        }

        public static void AFrameMakesNoGarbage()
        {
            var game = new Game();
            Equal(0, BytesAllocated(game.Frame));
            game.CheckThatAllHappened();
        }

        public static void NorDoesAFrameAfterARestore()
        {
            var game = new Game();
            using Snapshot start = game.World.TakeSnapshot(readable: false);
            Equal(0, BytesAllocated(() =>
            {
                game.World.Restore(start);
                game.Frame();
            }));
            game.CheckThatAllHappened();
        }

        /// <summary>The first frames compile the code, and meet each name and text for the first time.</summary>
        private static long BytesAllocated(Action frame)
        {
            long before = 0;
            for (int i = -20; i < Frames; i++)
            {
                before = i == 0 ? GC.GetAllocatedBytesForCurrentThread() : before;
                frame();
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        private sealed class Game
        {
            private const int Count = 300; // more than the block for arguments holds
            private static readonly string[] Tags = { "spell" };
            private static readonly WorldInput Shout = WorldInput.Event(1, "shout", ("words", "charge"));

            private readonly Entity[] entities = new Entity[Count], nearby = new Entity[Count];
            private readonly double[] life = new double[Count];
            private readonly Position[] positions = new Position[Count];
            private readonly Buff[] buffs = new Buff[4];
            private readonly AbilityInfo[] abilities = new AbilityInfo[4];
            private readonly DisplayHandle[] displays = new DisplayHandle[4];
            private readonly string[] words = new string[4];
            private readonly char[] text = new char[32];
            private readonly int[] noticesByKind = new int[3];
            private int hostCalls;
            private double sum; // of all that is read

            public Game()
            {
                World.AddHostFunction("sees", arguments =>
                    ++hostCalls + arguments[0].AsEntity()["hp"] > arguments[1].AsText().Length ? "yes" : "no");
                World.RunText($@"
                    for _ = 1, {Count} do rpg.spawn('wolf', {{ tags = 'beast' }}) end
                    rpg.rule('look', {{ on = 'shout', run = function(e, ev) assert(rpg.host.sees(e, ev.words)) end }})
                    rpg.display(
                        {{ of = rpg.entity(1), text = 'Gold {{gold}}', values = {{ fill = 'hp / max_hp' }} }})");
                World.Subscribe(NoticeKind.Event);
                World.Subscribe(NoticeKind.Value, "gold");
                World.Subscribe(NoticeKind.Display);
            }

            public World World { get; } = NewWorld();

            public void CheckThatAllHappened()
            {
                True(hostCalls >= Frames && noticesByKind.All(count => count >= Frames) && sum > 0);
                World.Dispose();
            }

            public void Frame()
            {
                ArraySegment<Entity> all = World.ListEntities("beast", entities);
                Act(all[0], all[1]);
                World.GetPositions(all, positions);
                World.SetPositions(all, positions);
                World.Tick();
                sum += World.Advance(0.1).Fraction + World.Time + World.ListReports().Count;
                World.GetMany(all, "hp", life);
                Read(all[0]);
                foreach (Notice notice in World.Poll())
                {
                    noticesByKind[(int)notice.Kind]++;
                    sum += notice.Name.Length + notice.Position.X + notice.Kind switch
                    {
                        NoticeKind.Event =>
                            (int)notice["words"].Kind + (int)notice["type"].Kind + (notice.HasTag("spell") ? 1 : 0),
                        NoticeKind.Value => notice.NewValue - notice.OldValue ?? 0,
                        _ => notice.Display.CopyText(text).Count,
                    };
                }
            }

            private void Act(Entity hero, Entity foe)
            {
                hero["gold"] += 1;
                hero.Apply("burning", foe);
                sum += hero.Damage(1, "fire", foe, Tags).Value + hero.Heal(50).Value;
                hero.UseAbility("bolt", foe);
                World.AddInput(Shout);
            }

            private void Read(Entity hero)
            {
                sum += hero["hp"] + hero.GetMax("hp") + hero.Get("attack", Tags)
                    + hero.Eval("hp / max_hp") + hero.Position.X
                    + hero.Name.Length + hero.ListTags(words).Count + World.Near(hero.Position, 1, buffer: nearby).Count
                    + (hero.IsAlive && hero.Has("burning") && World.FindEntity("wolf") == hero ? 1 : 0);
                foreach (Buff buff in hero.ListBuffs(buffer: buffs))
                {
                    sum += buff.Name.Length + buff.Stacks + buff["dps"] + buff.Remaining ?? 0;
                }
                foreach (AbilityInfo ability in hero.ListAbilities(abilities))
                {
                    sum += ability.Name.Length + ability.ReadyIn;
                }
                foreach (DisplayHandle display in World.ListDisplays(hero, displays))
                {
                    sum += display.Kind.Length + display["fill"] + display.CopyText(text).Count;
                }
            }
        }
    }
}
