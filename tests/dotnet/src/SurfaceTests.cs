// The public names, which are kept for good. Those of the raw layer are the headers', and are kept as such.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using static RpgRun.Tests.Checks;

namespace RpgRun.Tests
{
    internal static class SurfaceTests
    {
        private const BindingFlags Declared =
            BindingFlags.Public | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        /// <summary>A failure prints the lines as they are now. Add names to the list, but remove none.</summary>
        public static void ThePublicNamesAreThoseOfTheList()
        {
            string[] kept = File.ReadAllLines("tests/surface/kept/csharp.txt");
            string[] found = typeof(World).Assembly.GetExportedTypes()
                .Where(type => type.Namespace == "RpgRun")
                .Select(type => $"{type.Name}: {string.Join(" ", NamesIn(type))}".TrimEnd())
                .ToArray();
            Listed("", found.Except(kept));
            Listed("", kept.Except(found));
        }

        private static IEnumerable<string> NamesIn(Type type) => type.GetMembers(Declared)
            .Where(member => member is PropertyInfo or FieldInfo { IsSpecialName: false }
                or MethodInfo { IsSpecialName: false })
            .Where(member => !type.IsSubclassOf(typeof(Delegate)))
            .Select(member => member.Name)
            .Distinct()
            .OrderBy(name => name, StringComparer.Ordinal);
    }
}
