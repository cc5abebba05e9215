/* Working memory for a save, a load or a reload, which lasts until that ends.
 *
 * That of a save or a load lies outside the world, which a checksum must not change and a load may
 * fill; a reload uses the scratch memory of its frame. When it runs out, a save jumps to
 * `on_failure`, and the others raise. */
#ifndef RPGL_WORKSPACE_H
#define RPGL_WORKSPACE_H

#include <setjmp.h>

#include "base/binding.h"
#include "rpg/internal/tree.h"

typedef struct rpgl_workspace {
  rpgl_frame *frame;
  rpg_saving *saving;
  jmp_buf *on_failure;
  rpg_loading *loading;
  int notes; /* without `saving`: a table on the stack */
} rpgl_workspace;

/* For a load, or with null for a reload. Pushes a value that must stay. */
rpgl_workspace rpgl_push_workspace(rpgl_frame *frame, rpg_loading *loading);

/* All zeros. */
void *rpgl_work_alloc(const rpgl_workspace *work, size_t count, size_t size);
#define RPGL_WORK_NEW(work, type, count) ((type *)rpgl_work_alloc(work, count, sizeof(type)))

/* What has been noted about an address, or null. */
void *rpgl_recall(const rpgl_workspace *work, const void *address);
void rpgl_note(const rpgl_workspace *work, const void *address, void *note);

#endif
