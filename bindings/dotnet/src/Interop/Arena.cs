// Unmanaged memory for what is passed to C: it never moves, and makes no garbage.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using RpgRun.Native;

namespace RpgRun.Interop
{
    /// <summary>A stack allocator. What does not fit in its block gets a block of its own.</summary>
    internal sealed unsafe class Arena
    {
        private const int BlockSize = 4096;
        private const int Alignment = 8;

        private static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, throwOnInvalidBytes: true);

        private readonly List<IntPtr> overflow = new List<IntPtr>();
        private IntPtr block;
        private int used;

        public (int Used, int Overflow) Mark => (used, overflow.Count);

        /// <summary>Takes back all that was allocated since the mark.</summary>
        public void Rewind((int Used, int Overflow) mark)
        {
            used = mark.Used;
            for (int last = overflow.Count - 1; last >= mark.Overflow; last--)
            {
                Marshal.FreeHGlobal(overflow[last]);
                overflow.RemoveAt(last);
            }
        }

        public void Free()
        {
            Rewind(default);
            Marshal.FreeHGlobal(block);
            block = IntPtr.Zero;
        }

        /// <summary>The items are not zeroed.</summary>
        public T* Allocate<T>(int count) where T : unmanaged
        {
            int size = checked((count * sizeof(T)) + Alignment - 1) & -Alignment;
            if (size > BlockSize - used)
            {
                overflow.Add(Marshal.AllocHGlobal(size));
                return (T*)overflow[overflow.Count - 1];
            }
            if (block == IntPtr.Zero)
            {
                block = Marshal.AllocHGlobal(BlockSize);
            }
            used += size;
            return (T*)((byte*)block + used - size);
        }

        /// <summary>The text as UTF-8, with a zero after it that <c>size</c> does not count.</summary>
        public rpg_bytes Bytes(string text)
        {
            int size = StrictUtf8.GetByteCount(text);
            byte* bytes = Allocate<byte>(size + 1);
            fixed (char* characters = text)
            {
                StrictUtf8.GetBytes(characters, text.Length, bytes, size);
            }
            bytes[size] = 0;
            return new rpg_bytes { data = bytes, size = (nuint)size };
        }

        public rpg_bytes Bytes(ReadOnlySpan<byte> contents)
        {
            byte* bytes = Allocate<byte>(contents.Length);
            contents.CopyTo(new Span<byte>(bytes, contents.Length));
            return new rpg_bytes { data = bytes, size = (nuint)contents.Length };
        }

        /// <summary>A string of C's; null for null.</summary>
        public byte* Text(string? text)
        {
            if (text != null && text.Contains('\0'))
            {
                throw new ArgumentException("A name or text cannot hold a zero character.");
            }
            return text == null ? null : Bytes(text).data;
        }
    }
}
