// The mark that an ahead-of-time compiler needs on each method that C calls.
using System;

namespace RpgRun.Interop
{
    /// <summary>IL2CPP and Mono know this attribute by its name, so it need not be Unity's own.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type delegateType) => DelegateType = delegateType;

        public Type DelegateType { get; }
    }
}
