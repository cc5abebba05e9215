// Reading the items of a read-only span on every runtime.
using System;
using System.Runtime.InteropServices;

namespace RpgRun.Interop
{
    internal static class Spans
    {
        /// <summary>
        /// The same items, for an indexer or a <c>foreach</c>. Debian's Mono lacks the indexer of
        /// <see cref="ReadOnlySpan{T}"/> under the signature that .NET Standard gives it.
        /// </summary>
        public static Span<T> Items<T>(this ReadOnlySpan<T> span) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(span), span.Length);
    }
}
