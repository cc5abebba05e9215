/* The fields of `ev` that are one value each, as `parts` and `tags` are not. */
#ifndef RPGL_EVENT_MEMBERS_H
#define RPGL_EVENT_MEMBERS_H

#include "base/binding.h"

/* The fields of a hit that has landed, the largest event. */
enum { RPGL_MOST_EVENT_FIELDS = 8 };

typedef enum rpgl_member_kind {
  RPGL_MEMBER_NUMBER,
  RPGL_MEMBER_NAME,
  RPGL_MEMBER_TEXT,
  RPGL_MEMBER_ENTITY,
  RPGL_MEMBER_EFFECT,
  RPGL_MEMBER_GEAR
} rpgl_member_kind;

/* RPG_NONE and nulls stand for nil. */
typedef struct rpgl_member {
  rpgl_member_kind kind;
  union {
    rpg_number number;
    rpg_name name;
    const char *text;
    rpg_handle id;
  };
} rpgl_member;

static inline const rpgl_word *rpgl_members_of(const rpg_event *event) {
  static const rpgl_word by_shape[][RPGL_MOST_EVENT_FIELDS] = {
      [RPG_EVENT_HIT] = {WORD_TARGET, WORD_SOURCE, WORD_AMOUNT, WORD_TYPE, WORD_OVERKILL,
                         WORD_ABSORBED},
      [RPG_EVENT_HEAL] = {WORD_TARGET, WORD_SOURCE, WORD_AMOUNT, WORD_OVERHEAL},
      [RPG_EVENT_NEW_BUFF] = {WORD_NAME, WORD_SOURCE, WORD_DURATION, WORD_STACKS},
      [RPG_EVENT_BUFF] = {WORD_NAME, WORD_SOURCE, WORD_BUFF, WORD_REASON, WORD_DISPELLER},
      [RPG_EVENT_GEAR] = {WORD_ITEM, WORD_SLOT}};
  return by_shape[event->shape];
}

static inline bool rpgl_event_has_tags(const rpg_event *event) {
  return event->shape == RPG_EVENT_PLAIN ? event->tags.items != NULL
                                         : event->shape != RPG_EVENT_GEAR;
}

static inline bool rpgl_comes_with_landing(rpgl_word word) {
  return word == WORD_OVERKILL || word == WORD_OVERHEAL || word == WORD_ABSORBED;
}

/* `word` is among the event's members. */
static inline rpgl_member rpgl_member_of(const rpg_event *event, rpgl_word word) {
  switch (word) {
  case WORD_SOURCE:
    return (rpgl_member){RPGL_MEMBER_ENTITY, .id = RPG_HANDLE(event->source)};
  case WORD_TARGET:
    return (rpgl_member){RPGL_MEMBER_ENTITY, .id = RPG_HANDLE(event->target)};
  case WORD_DISPELLER:
    return (rpgl_member){RPGL_MEMBER_ENTITY, .id = RPG_HANDLE(event->dispeller)};
  case WORD_BUFF:
    return (rpgl_member){RPGL_MEMBER_EFFECT, .id = RPG_HANDLE(event->buff)};
  case WORD_ITEM:
    return (rpgl_member){RPGL_MEMBER_GEAR, .id = RPG_HANDLE(event->gear)};
  case WORD_TYPE:
    return (rpgl_member){RPGL_MEMBER_NAME, .name = event->type};
  case WORD_NAME:
  case WORD_SLOT:
    return (rpgl_member){RPGL_MEMBER_NAME, .name = event->name};
  case WORD_REASON:
    return (rpgl_member){RPGL_MEMBER_TEXT, .text = rpg_reason_name(event->reason)};
  case WORD_AMOUNT:
    return (rpgl_member){RPGL_MEMBER_NUMBER, .number = event->amount};
  case WORD_DURATION:
    return (rpgl_member){RPGL_MEMBER_NUMBER, .number = event->duration};
  case WORD_STACKS:
    return (rpgl_member){RPGL_MEMBER_NUMBER, .number = RPG_INT(event->stacks)};
  default: {
    const rpg_number number = word == WORD_ABSORBED ? event->absorbed : event->excess;
    return (rpgl_member){RPGL_MEMBER_NUMBER, .number = event->landed ? number : RPG_NONE};
  }
  }
}

#endif
