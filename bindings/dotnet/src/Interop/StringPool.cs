// Gives the same string each time that the same bytes are read, so that reading makes no garbage.
using System;
using System.Collections.Generic;

namespace RpgRun.Interop
{
    /// <summary>It starts afresh when it is full, since a game can make up texts without end.</summary>
    internal sealed unsafe class StringPool
    {
        private const int MaxBytes = 1 << 20;
        private const int BytesPerEntry = 64;

        private readonly Dictionary<uint, Entry> entriesByHash = new Dictionary<uint, Entry>();
        private long bytesHeld;

        public string? Get(byte* text)
        {
            if (text == null)
            {
                return null;
            }
            ReadOnlySpan<byte> bytes = Utf8.Span(text);
            uint hash = Fnv1a(bytes);
            for (entriesByHash.TryGetValue(hash, out Entry? entry); entry != null; entry = entry.Next)
            {
                if (bytes.SequenceEqual(entry.Bytes))
                {
                    return entry.Text;
                }
            }
            return Add(hash, bytes.ToArray(), Utf8.Decode(text));
        }

        private string Add(uint hash, byte[] bytes, string text)
        {
            if (bytesHeld > MaxBytes)
            {
                entriesByHash.Clear();
                bytesHeld = 0;
            }
            bytesHeld += BytesPerEntry + bytes.Length;
            entriesByHash.TryGetValue(hash, out Entry? next);
            entriesByHash[hash] = new Entry(bytes, text, next);
            return text;
        }

        private static uint Fnv1a(ReadOnlySpan<byte> bytes)
        {
            uint hash = 2166136261;
            foreach (byte each in bytes.Items())
            {
                hash = unchecked((hash ^ each) * 16777619);
            }
            return hash;
        }

        private sealed class Entry
        {
            public Entry(byte[] bytes, string text, Entry? next) => (Bytes, Text, Next) = (bytes, text, next);

            public byte[] Bytes { get; }
            public string Text { get; }
            public Entry? Next { get; }
        }
    }
}
