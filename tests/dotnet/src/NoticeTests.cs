// Notices and displays.
using System;
using System.Collections.Generic;
using System.Linq;
using static RpgRun.Tests.Checks;

namespace RpgRun.Tests
{
    internal static class NoticeTests
    {
        public static void AnEventHasItsSubjectAndFields()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero", new SpawnOptions { UserId = 9, Values = { ["y"] = 2 } });
            world.Subscribe(NoticeKind.Event, "shout");
            world.RunText(@"rpg.rule('answer', { on = 'earn', run = function(e, ev)
                e:emit('shout', { amount = ev.amount + 1, words = ev.words .. '!',
                                  loud = not ev.loud, target = ev.who })
            end })");
            hero.Emit("earn", new (string, Value)[] { ("amount", 2), ("words", "hü"), ("loud", false), ("who", hero),
                ("none", default) });
            world.Tick();

            Notice shout = world.Poll().Single();
            Equal((NoticeKind.Event, "shout", 1, hero, 9UL, new Position(0, 2), false),
                (shout.Kind, shout.Name, shout.Tick, shout.Entity, shout.UserId, shout.Position, shout.IsResimulating));
            Equal((3, "hü!", true, hero, true),
                (shout["amount"].AsNumber(), shout["words"].AsText(), shout["loud"].AsBool(),
                    shout["target"].AsEntity(), shout["none"].IsNil));
            Throws<InvalidCastException>(() => shout["words"].AsNumber());
            Throws<InvalidOperationException>(() => _ = shout.NewValue);
        }

        public static void BuiltInEventsHaveTheFieldsThatScriptsSee()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero"), mage = world.Spawn("mage");
            world.Subscribe(NoticeKind.Event);
            hero.Apply("burning");
            hero.Dispel("curse", dispeller: mage);
            hero.Equip(new Item("axe"));
            mage.Damage(1);
            mage.Heal(5);
            hero.Apply("ward");
            hero.Damage(140, "fire", mage, new[] { "spell.big" });
            Dictionary<string, Notice> firstByName =
                world.Poll().GroupBy(each => each.Name).ToDictionary(all => all.Key, all => all.First());

            string Fields(string name, params string[] fields) =>
                string.Join("|", fields.Select(field => firstByName[name][field]));
            Equal("100|30|10|fire|mage (id 2)|hero (id 1)|nil",
                Fields("died", "amount", "absorbed", "overkill", "type", "source", "target", "slot"));
            Equal("1|4|nil", Fields("took_heal", "amount", "overheal", "source"));
            Equal("burning|dispelled|mage (id 2)", Fields("lost_buff", "name", "reason", "dispeller"));
            Equal("hand", Fields("equipped", "slot"));
            Equal((true, false), (firstByName["died"].HasTag("spell"), firstByName["died"].HasTag("melee")));
        }

        public static void AValueIsNoticedUntilItIsUnsubscribed()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero");
            world.Subscribe(NoticeKind.Value, "hp");
            world.Tick();
            hero.Damage(10);
            world.Tick();
            Listed(">100|100>90",
                world.Poll().Where(each => each.Entity == hero).Select(each => $"{each.OldValue}>{each.NewValue}"));
            True(world.Unsubscribe(NoticeKind.Value, "hp"));
            False(world.Unsubscribe(NoticeKind.Value, "hp"));
            hero.Damage(10);
            world.Tick();
            Equal(0, world.Poll().Count);
            Fails(ErrorCode.Unknown, "hpp", () => world.Subscribe(NoticeKind.Value, "hpp"));
        }

        public static void ANoticeLastsUntilTheNextPoll()
        {
            using World world = NewWorld();
            world.Subscribe(NoticeKind.Event, "spawned");
            world.Spawn("hero");
            NoticeList notices = world.Poll();
            world.Spawn("other");
            world.Tick();
            Equal(("hero", 0), (notices[0].Entity.Name, notices.Dropped));
            Throws<ArgumentOutOfRangeException>(() => _ = notices[1]);
            world.Poll();
            Throws<InvalidOperationException>(() => _ = notices[0].Name);
        }

        public static void DisplaysAreListedAndNoticed()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero"), other = world.Spawn("other");
            world.Subscribe(NoticeKind.Display, "bar");
            world.RunText(@"rpg.display({
                kind = 'bar', of = rpg.entity(1), text = '♥ {hp}', values = { fill = 'hp / max_hp' },
                when = 'hp < 100', audience = 'owner',
            })");
            DisplayHandle bar = world.ListDisplays(hero).Single();
            Equal(("bar", hero, "♥ 100", false, 0),
                (bar.Kind, bar.Of, bar.Text, bar.IsVisible, world.ListDisplays(other).Count));
            hero.Damage(25);
            world.Tick();
            Equal((0.75, true), (bar["fill"], bar.IsVisible));
            Equal(("♥ 75", "♥ 75"), (new string(bar.CopyText(new char[9])), new string(bar.CopyText(new char[1]))));
            Throws<KeyNotFoundException>(() => _ = bar["width"]);

            hero.Despawn();
            world.Tick(2);
            DisplayHandle[] noticed = world.Poll().Select(notice => notice.Display).ToArray();
            Equal((bar, true, false), (noticed[0], noticed[0].IsValid, noticed[^1].IsValid));
            Equal("♥ 75", noticed[^2].Text);
            world.Poll();
            False(noticed[0].IsValid);
            Fails(ErrorCode.Stale, "", () => _ = noticed[0].Text);
        }
    }
}
