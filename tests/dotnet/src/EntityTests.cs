// Entities, values, combat, buffs, items and abilities.
using System;
using System.Collections.Generic;
using System.Linq;
using static RpgRun.Tests.Checks;

namespace RpgRun.Tests
{
    internal static class EntityTests
    {
        public static void SpawnTakesEveryOption()
        {
            using World world = NewWorld();
            Entity wolf = world.Spawn("Grey", new SpawnOptions
            {
                Archetype = "wolf",
                Tags = { "boss.small" },
                Values = { ["hp"] = 40, ["x"] = 1.5 },
                Traits = { "mighty" },
                Buffs = { "ward" },
                Items = { new Item("axe") },
                UserId = ulong.MaxValue,
                HostOwned = true,
            });
            Equal(("Grey", 1UL, ulong.MaxValue), (wolf.Name, wolf.Number, wolf.UserId));
            Equal((51.0, 40.0, new Position(1.5, 0)), (wolf["attack"], wolf["hp"], wolf.Position));
            True(wolf.Is("boss") && wolf.Is("beast") && wolf.Has("ward"));
            world.RunText("assert(not rpg.entity(1):despawn())");
            Equal(wolf, world.EntityByUserId(ulong.MaxValue));
            Equal(wolf, world.EntityByNumber(1));
            Equal(null, world.FindEntity("White"));
            Fails(ErrorCode.Duplicate, "", () => world.Spawn("twin", new SpawnOptions { UserId = ulong.MaxValue }));
            wolf.UserId = 3;
            wolf.RemoveTag("boss");
            Equal((3UL, false), (wolf.UserId, wolf.Is("boss.small")));
        }

        public static void ValuesAreReadAssignedAndModified()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero");
            hero["gold"] += 0.1f;
            hero["gold"] += 0.2;
            Equal(0.3, hero["gold"]);
            hero["gold"] = -8999999999999.5;
            Equal(-8999999999999.5, hero["gold"]);

            hero.SetBase("attack", 20);
            Handle rage = hero.Modify("attack", Operation.More, 0.5, "rage").Value;
            Equal((30.0, 20.0, 60.0), (hero["attack"], hero.GetBase("attack"), hero.Eval("attack * 2")));
            Mentions("+50%  rage", hero.Explain("attack"));
            True(rage.IsValid && rage.Remove());
            Equal((false, Refusal.Gone, 20.0), (rage.IsValid, rage.Remove().Refusal, hero["attack"]));
            Equal((100, double.PositiveInfinity, false),
                (hero.GetMax("hp"), hero.GetMax("rage"), hero.GetFlag("silenced")));
        }

        public static void MistakesAreExceptions()
        {
            using World world = NewWorld(), other = NewWorld();
            Entity hero = world.Spawn("hero");
            Fails(ErrorCode.Unknown, "did you mean 'attack'", () => _ = hero["atack"]);
            Fails(ErrorCode.Argument, "attack", () => hero["attack"] = 1);
            Fails(ErrorCode.Formula, "", () => hero.Eval("1 +"));
            foreach (double number in new[] { double.NaN, double.NegativeInfinity, 1e13 })
            {
                Fails(ErrorCode.Argument, "", () => hero["gold"] = number);
                Fails(ErrorCode.Argument, "", () => hero.Apply("burning", duration: number));
                Fails(ErrorCode.Argument, "", () => hero.Position = new Position(0, number));
                Fails(ErrorCode.Argument, "", () => hero.Damage(number));
                Fails(ErrorCode.Argument, "", () => hero.Emit("earn", new (string, Value)[] { ("amount", number) }));
            }
            Throws<ArgumentException>(() => hero.Damage(1, source: other.Spawn("stranger")));
            Throws<InvalidOperationException>(() => default(Entity).Heal(1));
            False(default(Entity).IsValid || hero == other.FindEntity("stranger"));
            Equal((100, 0), (hero["hp"], hero["gold"]));
        }

        public static void PlayCausesRefusals()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero");
            Equal(30, hero.Damage(30, "fire").Value);
            Equal(30, hero.Heal(99).Value);
            Equal(Refusal.Alive, hero.Revive().Refusal);
            hero.Damage(500);
            Result<double> again = hero.Damage(1);
            Equal((false, true, Refusal.Dead, 0.0),
                (hero.IsAlive, hero.IsValid, again.Refusal, again.GetValueOrDefault()));
            Throws<InvalidOperationException>(() => _ = again.Value);
            True(hero.Revive(5) && hero["hp"] == 5);

            Equal(Refusal.Protected, world.WorldEntity.Despawn().Refusal);
            True(hero.Despawn());
            world.Tick(2);
            Equal((false, Refusal.Gone, "(no entity)"), (hero.IsValid, hero.Set("gold", 1).Refusal, $"{hero}"));
            Fails(ErrorCode.Stale, "", () => _ = hero["hp"]);
        }

        public static void AListUsesItsBufferOnlyIfItFits()
        {
            using World world = NewWorld();
            Entity[] all =
                { world.Spawn("a"), world.Spawn("b"), world.Spawn("c", new SpawnOptions { Tags = { "boss" } }) };
            var buffer = new Entity[2];
            True(world.ListEntities(buffer: buffer).SequenceEqual(all));
            ArraySegment<Entity> bosses = world.ListEntities("boss", buffer);
            Equal((buffer, 1, all[2]), (bosses.Array, bosses.Count, buffer[0]));
        }

        public static void ManyAreReadAndMovedAtOnce()
        {
            using World world = NewWorld();
            Entity[] all = Enumerable.Range(0, 1000).Select(i => world.Spawn($"e{i}")).ToArray();
            world.SetPositions(all, all.Select((entity, i) => new Position(i, -i, 0.5)).ToArray());
            Listed("e8|e6", world.Near(new Position(7.1, -7.1), 2, except: all[7]).Select(entity => entity.Name));
            all[1].Damage(25);
            all[2].Despawn();
            world.Tick(2);

            var life = new double[all.Length];
            var positions = new Position[all.Length];
            world.GetMany(all, "hp", life);
            world.GetPositions(all, positions);
            Equal((100, 75, double.NaN, 100), (life[0], life[1], life[2], life[999]));
            Equal((double.NaN, new Position(999, -999, 0.5)), (positions[2].X, positions[999]));
            world.GetMany(default, "hp", default);
            Throws<ArgumentException>(() => world.GetMany(all, "hp", new double[999]));
            Throws<ArgumentException>(() => world.SetPositions(all, new Position[1]));
        }

        public static void BuffsRunAndAreInspected()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero"), mage = world.Spawn("mage");
            Buff fire = hero.Apply("burning", mage, stacks: 2, duration: 10, parameters: new[] { ("dps", 4.0) }).Value;
            world.Tick(10);
            Equal(("burning", hero, mage, 2, 9, 4),
                (fire.Name, fire.Owner, fire.Source, fire.Stacks, fire.Remaining, fire["dps"]));
            Equal(92, hero["hp"]);
            Throws<KeyNotFoundException>(() => _ = fire["heat"]);
            True(fire.AddStacks(1) && fire.SetRemaining(null));
            Equal((3, null, null), (hero.Stacks("burning"), fire.Remaining, fire.Shield));

            Buff ward = hero.Apply("ward").Value;
            Equal((30, null, true, false),
                (ward.Shield, ward.Source, ward.IsActive, hero.Apply("drowsy").Value.IsActive));
            Listed("burning|ward|drowsy", hero.ListBuffs());
            Equal(fire, hero.ListBuffs("curse").Single());
            Equal(fire, hero.FindBuff("burning"));
            Equal((1, 1, true), (hero.Dispel("curse").Value, hero.RemoveBuff("drowsy").Value, ward.Remove().Ok));
            Equal((false, Refusal.Gone, null), (fire.IsValid, fire.AddStacks(1).Refusal, hero.FindBuff("burning")));
        }

        public static void TraitsAreGranted()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero");
            Entity rich = world.Spawn("rich", new SpawnOptions { Values = { ["gold"] = 100 } });
            Handle blessing = hero.Grant("blessed").Value;
            Equal(Refusal.Immune, hero.Apply("burning").Refusal);
            True(blessing.Remove() && hero.Apply("burning"));
            hero.Grant("mighty", new[] { ("bonus", 5.0) });
            Equal((15, 115), (hero.Get("attack"), hero.Get("attack", new[] { "bribe" }, rich)));
            True(hero.Revoke("mighty") && !hero.Has("mighty"));
        }

        public static void ItemsAreRolledAndWorn()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero");
            Item rolled = world.RollItem("axe", 12, 1);
            double edge = rolled.Affixes.Single().Params["edge"];
            Equal(("axe", 12, "Keen"), (rolled.Base, rolled.Level, rolled.Affixes[0].Name));
            Listed($"Axe|+{edge} attack", world.DescribeItem(rolled));
            Equal(null, hero.Equip(rolled).Value);
            Equal(30 + edge, hero["attack"]);

            Item made = world.MakeItem(new Item("axe") { Affixes = { new Affix("Keen") } });
            True(made.Affixes[0].Params["edge"] >= 1);
            Equal(edge, hero.Equip(made).Value!.Affixes[0].Params["edge"]);
            hero.Equip(new Item("axe", 3), "belt");
            Listed("hand|belt", hero.ListSlots());
            Equal((3, 3), (hero.GetItem("belt")!.Level, hero.Unequip("belt").Value!.Level));
            Equal((null, null), (hero.GetItem("belt"), hero.Unequip("belt").Value));
            Fails(ErrorCode.Unknown, "spoon", () => hero.Equip(new Item("spoon")));
            Throws<ArgumentOutOfRangeException>(() => world.RollItem("axe", 1, -1));
        }

        public static void AbilitiesAreUsedAndRefused()
        {
            using World world = NewWorld();
            Entity mage = world.Spawn("mage"), foe = world.Spawn("foe", new SpawnOptions { Values = { ["x"] = 11 } });
            Equal(Refusal.Range, mage.CanUseAbility("bolt", foe).Refusal);
            foe.Position = new Position(5, 0);
            True(mage.UseAbility("bolt", foe));
            world.Tick(5);
            AbilityInfo bolt = mage.ListAbilities().Single();
            Equal((85, 30), (foe["hp"], mage["mana"]));
            Equal(("bolt", Refusal.Cooldown, null), (bolt.Name, bolt.Readiness.Refusal, bolt.Level));
            Equal((0, 1, 2, 1.5), (bolt.Charges, bolt.MaxCharges, bolt.Cooldown, bolt.ReadyIn));
            True(mage.ResetCooldown("bolt") && mage.CanUseAbility("bolt", foe));
            mage.SetBase("silenced", 1);
            Equal((Refusal.Blocked, "silenced"),
                (mage.UseAbility("bolt", foe).Refusal, mage.InspectAbility("bolt").Blocker));

            Equal(Refusal.Unlearned, mage.UseAbility("blink").Refusal);
            True(mage.LearnAbility("blink", 2) && mage.UseAbility("blink", new Position(3, 0)));
            AbilityInfo blink = mage.InspectAbility("blink");
            Equal((true, false, 2), (blink.IsCasting, blink.IsOn, blink.Level));
            True(mage.Interrupt());
            Equal(Refusal.Idle, mage.Interrupt().Refusal);
            mage.UseAbility("blink", new Position(4, 0));
            world.Tick(10);
            Equal(4, mage.Position.X);
        }
    }
}
