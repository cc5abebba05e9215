/* How a save names a point in a function, and finds it again after a patch.
 *
 * An outline lists the function's sites in order, such as its calls, assignments and loops; a point
 * is a position in that list. The old outline is aligned with today's as `diff` aligns lines, by
 * their heaviest common subsequence. The point is found only if every best alignment takes it to
 * the same site. */
#ifndef RPGL_OUTLINES_H
#define RPGL_OUTLINES_H

#include "base/workspace.h"
#include "places/labels.h"

/* Hashes that tell sites with the same label apart. Each is 0 if there is nothing to hash. */
typedef struct rpgl_digest {
  uint16_t names, numbers, texts;
  uint16_t loop;   /* of the texts in the innermost loop around the site */
  uint16_t branch; /* of the labels and texts in the innermost branch of an `if` around it */
} rpgl_digest;

typedef struct rpgl_site {
  rpgl_label label; /* sites with different labels are never aligned */
  rpgl_digest digest;
  const rpgv_proto *proto; /* null in an outline from a save */
  int pc;
} rpgl_site;

typedef struct rpgl_outline {
  rpgl_site *sites;
  size_t count;
  int64_t number; /* in the save that is being written, from 1 */
  struct rpgl_outline *next;
} rpgl_outline;

typedef struct rpgl_point {
  rpgl_outline *outline;
  size_t position;
} rpgl_point;

static inline const rpgl_site *rpgl_site_at(rpgl_point point) {
  return &point.outline->sites[point.position];
}

/* Whether a frame can stand at the instruction: it calls a function, or may call a metamethod. */
bool rpgl_can_call(rpgv_instruction at);
/* Of such an instruction. */
rpgl_point rpgl_point_of_call(const rpgl_workspace *work, const rpgv_proto *proto, int pc);
/* The outline of `proto` in which a point with this label is to be sought. */
rpgl_outline *rpgl_outline_of_calls(const rpgl_workspace *work, const rpgv_proto *proto,
                                    const char *label);
/* The sites at which functions are made, in one function or in several in a row. */
rpgl_outline *rpgl_outline_of_functions(const rpgl_workspace *work, const rpgv_proto *const *protos,
                                        size_t count);

/* Null if the point is gone, or if several sites fit it equally well. */
const rpgl_site *rpgl_find_point(const rpgl_workspace *work, rpgl_point point,
                                 const rpgl_outline *today);

#endif
