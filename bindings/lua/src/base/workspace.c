/* Working memory for saves, loads and reloads. */
#include "base/workspace.h"

#include <string.h>

rpgl_workspace rpgl_push_workspace(rpgl_frame *frame, rpg_loading *loading) {
  lua_newtable(frame->lua);
  return (rpgl_workspace){.frame = frame, .loading = loading, .notes = lua_gettop(frame->lua)};
}

static void *checked(const rpgl_workspace *work, void *memory) {
  if (!memory && work->saving)
    longjmp(*work->on_failure, 1);
  if (!memory)
    luaL_error(work->frame->lua, "not enough memory");
  return memory;
}

void *rpgl_work_alloc(const rpgl_workspace *work, size_t count, size_t size) {
  count += count == 0; /* Never null, so that the end of an empty array can be computed. */
  if (work->loading)
    return checked(work, rpg_loading_alloc(work->loading, count, size));
  return work->saving ? checked(work, rpg_saving_alloc(work->saving, count, size))
                      : memset(rpgl_scratch(work->frame, count, size), 0, count * size);
}

void *rpgl_recall(const rpgl_workspace *work, const void *address) {
  if (work->saving)
    return rpg_saving_recall(work->saving, address);
  lua_rawgetp(work->frame->lua, work->notes, address);
  void *note = lua_touserdata(work->frame->lua, -1);
  lua_pop(work->frame->lua, 1);
  return note;
}

void rpgl_note(const rpgl_workspace *work, const void *address, void *note) {
  if (work->saving) {
    *(void **)checked(work, (void *)rpg_saving_note(work->saving, address)) = note;
  } else {
    lua_pushlightuserdata(work->frame->lua, note);
    lua_rawsetp(work->frame->lua, work->notes, address);
  }
}
