// The manual's samples for Unity and Godot, which test.sh puts beside this file.
using System.Reflection;
using static RpgRun.Tests.Checks;

namespace RpgRun.Tests
{
    internal static class ManualTests
    {
        public static void TheUnitySampleBurnsItsHero()
        {
            var rules = new UnityRules();
            void Send(string message) => typeof(UnityRules)
                .GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance)!.Invoke(rules, null);

            Send("Start");
            for (int frame = 0; frame < 8; frame++)
            {
                Send("Update");
            }
            Equal(75, rules.Hero["hp"]);
            Send("OnDestroy");
            False(rules.Hero.IsValid);
        }

        public static void TheGodotSampleBurnsItsHero()
        {
            var rules = new GodotRules();
            rules._Ready();
            for (int frame = 0; frame < 8; frame++)
            {
                rules._Process(0.125);
            }
            Equal(75, rules.Hero["hp"]);
            rules._ExitTree();
            False(rules.Hero.IsValid);
        }
    }
}
