// The name under which the raw layer finds the engine.
namespace RpgRun.Native
{
    /// <summary>
    /// The functions and constants of the C API. Its headers are their reference, and nothing is checked here that C
    /// does not check. A number is a <c>long</c> of millionths, a text is UTF-8, and a <c>bool</c> in memory is a byte.
    /// </summary>
    public static partial class Api
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal"; // these platforms link their plug-ins statically
#else
        private const string Library = "librpg"; // with its prefix, which Windows would not add
#endif
    }
}
