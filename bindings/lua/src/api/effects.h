/* The handle of a buff, trait, item or affix at work: the `self` of its hooks. */
#ifndef RPGL_EFFECTS_H
#define RPGL_EFFECTS_H

#include "base/handles.h"

/* Always the same handle. Nil for a null id, or for one that is stale and has no handle left. */
void rpgl_push_effect(rpgl_frame *frame, rpg_effect_id effect);
/* The same as a function's result. If its caller drops that, no handle is made. */
int rpgl_return_effect(rpgl_frame *frame, rpg_effect_id effect);
/* If the value on top is an effect's handle, copies into it what must outlive the effect. It
 * neither allocates nor raises. */
void rpgl_freeze_if_effect(rpgl_frame *frame);

/* ---- For saves ---- */

/* The user values that are `data` and `item`. */
enum {
  RPGL_EFFECT_DATA = 3,
  RPGL_EFFECT_ITEM = 6,
  RPGL_EFFECT_VALUES = 6,
  RPGL_KEPT_FIELD_COUNT = 4
};

/* By rpg_effect_kind; null ends it. */
extern const char *const rpgl_effect_kinds[];

/* The fields that a handle keeps as Lua values. `data` is the last. */
typedef struct rpgl_kept_field {
  rpgl_word word;
  int user_value;
} rpgl_kept_field;

extern const rpgl_kept_field rpgl_kept_fields[RPGL_KEPT_FIELD_COUNT];

/* The rest of what a handle shows once its effect has finished. */
typedef struct rpgl_finished_effect {
  rpg_effect_kind kind;
  rpg_name name, slot;
  rpg_entity_id source; /* counts while its kept field is nil */
  int32_t stacks;
  bool paused;
  rpg_number remaining, period, shield;
  rpg_name_list tags;
  rpg_number_list params;
} rpgl_finished_effect;

/* A handle that its caller dropped, or that nothing held at a save, is made only when it is needed,
 * but then with the age that it would have had, since `pairs` shows that. The binding keeps those
 * ages by the effects' slots. */
typedef struct rpgl_effect_age {
  uint64_t age;
  uint32_t generation;
} rpgl_effect_age;

/* Gives the effect's handle, which has yet to be made, the next age. */
void rpgl_keep_age(rpgl_frame *frame, rpg_handle effect);

/* 0 if it has none. */
static inline uint64_t rpgl_kept_age(const rpgl_binding *binding, rpg_handle effect) {
  const rpgl_buffer *kept =
      binding->is_loading_save ? &binding->loaded_effect_ages : &binding->effect_ages;
  const rpgl_effect_age *ages = kept->data;
  const bool has_slot = effect.index < kept->size / sizeof *ages;
  return has_slot && ages[effect.index].generation == effect.generation ? ages[effect.index].age
                                                                        : 0;
}

/* Of the handle at `index`, whose memory the lists lie in. It neither allocates nor raises. */
rpgl_finished_effect rpgl_read_finished_effect(rpgl_frame *frame, int index);
/* A handle that never had an effect. Its kept fields are nil. */
void rpgl_push_finished_effect(rpgl_frame *frame, const rpgl_finished_effect *remains);

#endif
