// Reading the engine's strings.
using System;
using System.Text;

namespace RpgRun.Interop
{
    internal static unsafe class Utf8
    {
        /// <summary>The bytes before the zero; none for null.</summary>
        public static ReadOnlySpan<byte> Span(byte* text)
        {
            int length = 0;
            while (text != null && text[length] != 0)
            {
                length++;
            }
            return new ReadOnlySpan<byte>(text, length);
        }

        public static string Decode(byte* text, nuint size) => Encoding.UTF8.GetString(text, checked((int)size));

        public static string Decode(byte* text) => text == null ? "" : Decode(text, (nuint)Span(text).Length);
    }
}
