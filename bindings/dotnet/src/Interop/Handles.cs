// What the handles of entities, buffs, modifiers and displays have in common.
using RpgRun.Native;

namespace RpgRun.Interop
{
    internal static unsafe class Handles
    {
        public static bool IsLive(World? owner, uint index, uint generation)
        {
            if (owner == null || owner.IsDisposed)
            {
                return false;
            }
            using var call = new Call(owner);
            return Api.rpg_is_live(call.World, new rpg_handle { index = index, generation = generation });
        }

        public static Result Remove(World? owner, uint index, uint generation)
        {
            using var call = new Call(owner);
            return call.Check(Api.rpg_remove(call.World, new rpg_handle { index = index, generation = generation }));
        }
    }
}
