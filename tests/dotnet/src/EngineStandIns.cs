// Stand-ins for the members of Unity and Godot that the manual's samples use. Files come from the working folder.
#pragma warning disable CA1051, CA1707, CA1716 // the names are those engines'
using System;
using System.IO;

namespace UnityEngine
{
    public class MonoBehaviour
    {
    }

    public sealed class TextAsset
    {
        public byte[]? bytes;
    }

    public static class Resources
    {
        public static T? Load<T>(string path) where T : class =>
            File.Exists(path) ? new TextAsset { bytes = File.ReadAllBytes(path) } as T : null;
    }

    public static class Debug
    {
        public static void Log(object message) => Console.WriteLine(message);

        public static void LogWarning(object message) => throw new InvalidOperationException($"{message}");
    }

    public static class Time
    {
        public static float deltaTime => 0.125f;
    }
}

namespace Godot
{
    public abstract class Node
    {
        public abstract void _Ready();

        public abstract void _Process(double delta);

        public abstract void _ExitTree();
    }

    public static class FileAccess
    {
        public static bool FileExists(string path) => File.Exists(path["res://".Length..]);

        public static byte[] GetFileAsBytes(string path) => File.ReadAllBytes(path["res://".Length..]);
    }

    public static class GD
    {
        public static void Print(string what) => Console.WriteLine(what);

        public static void PushWarning(string message) => throw new InvalidOperationException(message);
    }
}
