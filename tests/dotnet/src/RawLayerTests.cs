// The generated layer against what the C compiler and the library say, and against IL2CPP's rules.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using RpgRun.Native;
using static RpgRun.Native.Api;
using static RpgRun.Tests.Checks;

namespace RpgRun.Tests
{
    internal static unsafe class RawLayerTests
    {
        private const BindingFlags Everything = BindingFlags.Public | BindingFlags.NonPublic
            | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        private static readonly Type[] Types = typeof(World).Assembly.GetTypes();
        private static readonly MethodInfo[] Imports =
            typeof(Api).GetMethods(BindingFlags.Public | BindingFlags.Static);

        private static IEnumerable<Type> Structs =>
            Types.Where(type =>
                type.Namespace == "RpgRun.Native" && type.IsValueType && !type.IsEnum && type.GetFields().Length > 0);

        /// <summary>
        /// layouts.txt is Clang's own dump of the headers' structs, so it owes nothing to the generator.
        /// </summary>
        public static void EveryStructHasTheSizeAndOffsetsOfC()
        {
            var inC = new SortedSet<string>(StringComparer.Ordinal);
            const string Record = @"0 \| struct (rpg_\w+)\n(.*?)\[sizeof=(\d+)";
            foreach (Match record in Regex.Matches(File.ReadAllText("layouts.txt"), @"Layout\s+" + Record,
                RegexOptions.Singleline))
            {
                inC.Add($"{record.Groups[1]} is {record.Groups[3]} bytes");
                foreach (Match member in Regex.Matches(record.Groups[2].Value, @"(\d+) \|   \S.* (\w+)\n"))
                {
                    inC.Add($"{record.Groups[1]}.{member.Groups[2]} at {member.Groups[1]}");
                }
            }

            var inCSharp = new SortedSet<string>(StringComparer.Ordinal);
            foreach (Type type in Structs)
            {
                inCSharp.Add($"{type.Name} is {Marshal.SizeOf(type)} bytes");
                // An array is the fields NAME_0, NAME_1 and so on.
                foreach (FieldInfo field in type.GetFields().Where(field => !Regex.IsMatch(field.Name, @"_[1-9]\d*$")))
                {
                    inCSharp.Add(
                        $"{type.Name}.{Regex.Replace(field.Name, "_0$", "")} at {Marshal.OffsetOf(type, field.Name)}");
                }
            }
            Listed("", inC.Except(inCSharp));
            Listed("", inCSharp.Except(inC));
            True(inC.Contains("rpg_host_call.result_count at 528"));
        }

        /// <summary>Those of rpg/attached.h take a lua_State, which the shared library hides.</summary>
        public static void EveryExportIsImported()
        {
            string[] exports = File.ReadAllLines("exports.txt");
            string attached = File.ReadAllText("attached.h");
            Listed("",
                exports.Except(Imports.Select(import => import.Name)).Where(name => !attached.Contains(name + "(")));
            Listed("", Imports.Select(import => import.Name).Except(exports));
            Marshal.PrelinkAll(typeof(Api));
        }

        public static void FalseComesBackFalse()
        {
            using var world = new World();
            for (int i = 0; i < 100; i++)
            {
                False(rpg_chance(world.RawWorld, 0));
                True(rpg_chance(world.RawWorld, RPG_ONE));
            }
        }

        public static void NothingNeedsConvertingButABoolOfOneByte()
        {
            static bool IsBlittable(Type type) => type.IsPointer || type.IsEnum || type == typeof(void)
                || (type.IsPrimitive ? type != typeof(bool) && type != typeof(char)
                    : type.IsValueType && !type.IsGenericType
                        && type.GetFields().All(field => IsBlittable(field.FieldType)));
            static bool IsSafe(ParameterInfo each) => IsBlittable(each.ParameterType)
                || (each.ParameterType == typeof(bool)
                    && each.GetCustomAttribute<MarshalAsAttribute>()?.Value == UnmanagedType.U1);

            Listed("", Structs.Where(type => !IsBlittable(type)));
            IEnumerable<MethodInfo> callbacks = Types.Where(IsCallback).Select(type => type.GetMethod("Invoke")!);
            Listed("", Imports.Concat(callbacks).Where(each =>
                !each.GetParameters().Append(each.ReturnParameter).All(IsSafe)));
        }

        public static void EveryCallbackIsStaticAndMarked()
        {
            MethodInfo[] methods = Types.SelectMany(type => type.GetFields(Everything))
                .Where(field => IsCallback(field.FieldType))
                .Select(field => ((Delegate)field.GetValue(null)!).Method)
                .ToArray();
            Equal(4, methods.Length);
            Listed("", methods.Where(method => !method.IsStatic
                || !method.CustomAttributes.Any(attribute =>
                    attribute.AttributeType.Name == "MonoPInvokeCallbackAttribute")));
        }

        public static void EveryMemberOfAnEnumHasItsTwin()
        {
            static IEnumerable<string> Members<T>(string prefix) => Enum.GetValues(typeof(T)).Cast<object>()
                .Where(member => $"{member}".StartsWith(prefix, StringComparison.Ordinal))
                .Select(member => $"{member}"[prefix.Length..].Replace("_", "").ToUpperInvariant() + (int)member);
            static void Twins<TRaw, T>(string prefix) => Listed(
                string.Join("|", Members<TRaw>(prefix).Where(name => !name.Contains("KINDS"))),
                Members<T>("").Where(name => name != "NONE0"));

            Twins<rpg_status, Refusal>("RPG_REFUSED_");
            Twins<rpg_status, ErrorCode>("RPG_ERROR_");
            Twins<rpg_operation, Operation>("RPG_OP_");
            Twins<rpg_notice_kind, NoticeKind>("RPG_NOTICE_");
            Twins<rpg_plain_type, ValueKind>("RPG_PLAIN_");
            Twins<rpg_log_level, LogLevel>("RPG_LOG_");
            Twins<rpg_definition_kind, DefinitionKind>("RPG_DEFINITION_");
        }

        public static void EveryLimitReachesTheEngine()
        {
            foreach (FieldInfo field in typeof(rpg_limits).GetFields())
            {
                PropertyInfo limit =
                    typeof(Limits).GetProperty(field.Name.Replace("_", ""), Everything | BindingFlags.IgnoreCase)!;
                object value = field.FieldType == typeof(uint) ? 7U : (object)(64UL << 20);
                var options = new WorldOptions();
                limit.SetValue(options.Limits, value);
                using var world = new World(options);
                Equal(value, field.GetValue(rpg_world_settings(world.RawWorld).limits));
            }
        }

        private static bool IsCallback(Type type) => type.IsDefined(typeof(UnmanagedFunctionPointerAttribute));
    }
}
