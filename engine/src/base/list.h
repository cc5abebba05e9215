/* Intrusive doubly linked lists.
 * A link is the distance to the next node, so a node takes 8 bytes, all zeros is
 * an empty list, and a list's head may move.
 *
 * A node that is removed still leads on to its successor. Its memory outlives the call that removed
 * it (core/object.h), so a walk may call scripts that change the list, and skip what has ended. */
#ifndef RPG_LIST_H
#define RPG_LIST_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rpg_node {
  _Alignas(8) int32_t next; /* 0: none */
  int32_t previous;         /* the first node's is the last */
} rpg_node;

typedef struct rpg_list {
  rpg_node *first;
} rpg_list;

static inline rpg_node *rpg_node_next(const rpg_node *node) {
  return node->next == 0 ? NULL : (rpg_node *)node + node->next;
}

static inline rpg_node *rpg_list_last(rpg_list list) {
  return list.first == NULL ? NULL : list.first + list.first->previous;
}

static inline rpg_node *rpg_list_previous(rpg_list list, const rpg_node *node) {
  return node == list.first ? NULL : (rpg_node *)node + node->previous;
}

/* A null `anchor` puts it first. */
static inline void rpg_list_insert_after(rpg_list *list, rpg_node *anchor, rpg_node *node) {
  rpg_node *next = anchor == NULL ? list->first : rpg_node_next(anchor);
  if (anchor == NULL) {
    node->previous = next == NULL ? 0 : (int32_t)(rpg_list_last(*list) - node);
    list->first = node;
  } else {
    node->previous = (int32_t)(anchor - node);
    anchor->next = (int32_t)(node - anchor);
  }
  node->next = next == NULL ? 0 : (int32_t)(next - node);
  rpg_node *follower = next == NULL ? list->first : next;
  follower->previous = (int32_t)(node - follower);
}

static inline void rpg_list_append(rpg_list *list, rpg_node *node) {
  rpg_node *first = list->first;
  *node = (rpg_node){0};
  if (first == NULL) {
    list->first = node;
    return;
  }
  rpg_node *last = first + first->previous;
  assert(last != node && last->next == 0);
  node->previous = (int32_t)(last - node);
  last->next = -node->previous;
  first->previous = (int32_t)(node - first);
}

/* Visits one neighbour, where appending visits two. */
static inline void rpg_list_prepend(rpg_list *list, rpg_node *node) {
  rpg_list_insert_after(list, NULL, node);
}

static inline void rpg_list_remove(rpg_list *list, rpg_node *node) {
  rpg_node *next = rpg_node_next(node);
  rpg_node *previous = node + node->previous;
  assert(node == list->first || rpg_node_next(previous) == node);
  assert(next == NULL || next + next->previous == node);
  if (node == list->first)
    list->first = next;
  else
    previous->next = next == NULL ? 0 : (int32_t)(next - previous);
  rpg_node *follower = next == NULL ? list->first : next;
  if (follower != NULL)
    follower->previous = (int32_t)(previous - follower);
}

static inline void *rpg_container(const void *member, size_t offset) {
  return member == NULL ? NULL : (char *)member - offset;
}

/* The `type` whose `member` lies at `pointer`; null for null. */
#define RPG_CONTAINER(type, member, pointer)                                                       \
  ((type *)rpg_container(pointer, offsetof(type, member)))

/* NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot be bracketed. */
#define RPG_EACH(type, item, list, member)                                                         \
  for (type *item = RPG_CONTAINER(type, member, (list).first); item != NULL;                       \
       item = RPG_CONTAINER(type, member, rpg_node_next(&item->member)))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
