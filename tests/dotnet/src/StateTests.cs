// Inputs, snapshots, saves and exports.
using System.IO;
using System.Linq;
using static RpgRun.Tests.Checks;

namespace RpgRun.Tests
{
    internal static class StateTests
    {
        public static void InputsGoByTickAndPlayer()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero");
            world.AddInput(WorldInput.Event(hero.Number, "earn", ("amount", 2)), player: 1);
            world.AddInput(WorldInput.Event(hero.Number, "earn", ("amount", 1)));
            world.AddInput(WorldInput.Assignment(hero.Number, "attack", 44), tick: 2);
            world.Tick();
            Equal((12, 10), (hero["gold"], hero["attack"]));
            world.Tick();
            Equal(44, hero["attack"]);
            True(world.ApplyInput(WorldInput.Code("rpg.entity(1).gold = 7")));
            Equal(7, hero["gold"]);
            Fails(ErrorCode.Unknown, "sing", () => world.AddInput(WorldInput.Event(1, "sing")));
        }

        public static void AnInputNamesEntitiesByHandleOrNumber()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero");
            world.Subscribe(NoticeKind.Event, "shout");
            world.AddInput(WorldInput.Event(0, "shout", ("a", hero), ("b", Value.FromEntityNumber(1)),
                ("c", Value.FromEntityNumber(8))));
            world.Tick();
            Notice shout = world.Poll().Single();
            Equal((hero, hero, true), (shout["a"].AsEntity(), shout["b"].AsEntity(), shout["c"].IsNil));
        }

        public static void ARollbackEndsAsIfTheGuessHadBeenRight()
        {
            using World guessing = NewWorld(), knowing = NewWorld();
            WorldInput truth = WorldInput.Event(1, "earn", ("amount", 5));
            knowing.Spawn("hero").Apply("burning");
            knowing.AddInput(truth, tick: 3);
            knowing.Tick(15);

            guessing.Spawn("hero").Apply("burning");
            guessing.Subscribe(NoticeKind.Event, "took_damage");
            using Snapshot start = guessing.TakeSnapshot(readable: false);
            guessing.AddInput(WorldInput.Event(1, "earn", ("amount", 9)), tick: 3);
            guessing.Tick(15);
            ulong key = guessing.Poll().Single().Key;
            False(knowing.Checksum() == guessing.Checksum());

            guessing.RemoveInputs(3);
            guessing.AddInput(truth, tick: 3);
            guessing.Restore(start);
            True(guessing.IsResimulating);
            guessing.Tick(15);
            Notice again = guessing.Poll().Single();
            Equal((knowing.Checksum(), key, true), (guessing.Checksum(), again.Key, again.IsResimulating));

            guessing.ForgetInputs(15);
            guessing.Restore(start);
            guessing.Tick(15);
            Equal(0, guessing.FindEntity("hero")!.Value["gold"]);
        }

        public static void ARestoreTellsWhoWentAndCameBack()
        {
            using World world = NewWorld(), other = NewWorld();
            Entity hero = world.Spawn("hero", new SpawnOptions { UserId = 7 });
            world.Tick(3);
            using Snapshot snapshot = world.TakeSnapshot();
            hero.Despawn();
            world.Spawn("late", new SpawnOptions { UserId = 8 });
            Equal((3, 7UL, 10),
                (snapshot.Now, snapshot.ListEntities().Single().UserId, snapshot.GetValues(1)["attack"]));
            Fails(ErrorCode.Stale, "no entity 2", () => snapshot.GetValues(2));
            Fails(ErrorCode.Argument, "", () => other.Restore(snapshot));

            Restoration told = world.Restore(snapshot);
            Equal((2UL, 8UL, 1UL), (told.Went.Single().Number, told.Went[0].UserId, told.CameBack.Single().Number));
            True(hero.IsValid);
        }

        /// <summary>In C such a name is stale after the restore.</summary>
        public static void ANameFirstUsedAfterASnapshotStillWorks()
        {
            using World world = NewWorld();
            Entity hero = world.Spawn("hero");
            using Snapshot snapshot = world.TakeSnapshot();
            hero.AddTag("first");
            world.Restore(snapshot);
            hero.AddTag("second");
            False(hero.Is("first"));
            hero.AddTag("first");
            Listed("first|second", hero.ListTags().OrderBy(tag => tag));
        }

        public static void ASaveGoesOnAlike()
        {
            using World world = NewWorld(), fromText = NewWorld(), fromFile = NewWorld();
            Entity hero = world.Spawn("Zoë", new SpawnOptions { UserId = 7, Buffs = { "burning" } });
            world.Tick(15);
            string save = world.Save();
            world.SaveFile("späť.json");
            Equal(save, File.ReadAllText("späť.json"));
            fromText.Load(save);
            fromFile.LoadFile("späť.json");
            foreach (World each in new[] { world, fromText, fromFile })
            {
                each.Tick(20);
                Equal((85, world.Checksum()), (each.EntityByUserId(7)!.Value["hp"], each.Checksum()));
            }

            Fails(ErrorCode.File, "", () => world.Load(save[..100]));
            Fails(ErrorCode.File, "absent", () => world.SaveFile("absent/save.json"));
            True(hero.IsValid);
            world.Load(save);
            False(hero.IsValid);
        }

        public static void ASaveFollowsChangedScripts()
        {
            const string Rules = "rpg.rule('a', { run = function() rpg.world.n = rpg.world.n + 1 rpg.wait(9) end })"
                + "rpg.rule('b', { run = function() rpg.wait(1) rpg.world.n = 100 end })";
            using World old = new World(), patched = new World();
            old.RunText("rpg.var('n', 0) rpg.buff('poison') rpg.buff('luck')" + Rules);
            old.Spawn("hero", new SpawnOptions { Buffs = { "poison", "luck" } });
            old.Tick();
            patched.RunText("rpg.var('n', 0) rpg.buff('venom')" + Rules);
            Fails(ErrorCode.Unknown, "poison", () => patched.Load(old.Save()));
            patched.Load(old.Save(), new LoadOptions
            {
                Rename = { ["poison"] = "venom" },
                Drop = { "luck" },
                RestartRuns = { "a" },
                DropRuns = { "b" }
            });
            Listed("venom", patched.FindEntity("hero")!.Value.ListBuffs());
            patched.Tick(600);
            Equal(2, patched.WorldEntity["n"]);
        }

        public static void EntitiesMoveBetweenWorlds()
        {
            using World home = NewWorld(), abroad = NewWorld();
            Entity hero = home.Spawn("hero"), pet = home.Spawn("pet");
            hero.Apply("burning");
            string exported = home.ExportAndDespawn(pet, hero).Value;
            Equal(0, home.ListEntities().Count);
            Entity[] arrived = abroad.Import(exported, elapsed: 0.5).ToArray();
            Listed("pet|hero", arrived.Select(entity => entity.Name));
            Equal(2.5, arrived[1].FindBuff("burning")!.Value.Remaining);
            Equal(0, abroad.Import(exported, options: new LoadOptions { Drop = { "burning" } })[1].ListBuffs().Count);
            abroad.ApplyInput(WorldInput.Import(exported, elapsed: 1));
            Equal(2, abroad.ListEntities().Last(entity => entity.Name == "hero").FindBuff("burning")!.Value.Remaining);
        }
    }
}
