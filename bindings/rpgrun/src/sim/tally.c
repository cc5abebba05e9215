#include "sim/tally.h"

#include "messages.h"
#include "rpg/entities.h"
#include "rpg/events.h"
#include "rpg/internal/script.h"
#include "rpg/world.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

#define NO_SOURCE "(no source)"

/* Adds up the stretches of a clock during which it runs. */
typedef struct stopwatch {
  rpg_number elapsed, started;
  bool is_running;
} stopwatch;

typedef struct held_buff {
  rpg_name name;
  size_t instances;
  stopwatch uptime; /* on its holder's lifetime */
} held_buff;

typedef struct account {
  char *name;         /* null until the entity has been heard of */
  stopwatch lifetime; /* on the world's time */
  rpg_number *damage; /* that it dealt, by the type's index */
  size_t type_count;
  held_buff *buffs;
  size_t buff_count;
} account;

struct tally {
  rpg_world *world;
  rpg_entity_id world_entity; /* another after a reset or a load, which start the count anew */
  rpg_name took_damage, gained_buff;
  account *accounts; /* the first for hits without a source, then by the entity's number */
  size_t account_count;
};

static rpg_number add_saturating(rpg_number sum, rpg_number amount) {
  if (amount > 0)
    return sum > RPG_NUMBER_MAX - amount ? RPG_NUMBER_MAX : sum + amount;
  return sum < RPG_NUMBER_MIN - amount ? RPG_NUMBER_MIN : sum + amount;
}

static rpg_number read_stopwatch(const stopwatch *watch, rpg_number now) {
  return watch->elapsed + (watch->is_running ? now - watch->started : 0);
}

static void set_stopwatch(stopwatch *watch, bool is_running, rpg_number now) {
  *watch = (stopwatch){read_stopwatch(watch, now), now, is_running};
}

/* The new items are zero. */
static void *lengthen(void *items, size_t *count, size_t new_count, size_t size) {
  char *longer = reallocate(items, new_count * size);
  memset(longer + *count * size, 0, (new_count - *count) * size);
  *count = new_count;
  return longer;
}

/* ---- Observing ---- */

static void close_accounts(tally *counting) {
  for (size_t i = 0; i < counting->account_count; i++) {
    free(counting->accounts[i].name);
    free(counting->accounts[i].damage);
    free(counting->accounts[i].buffs);
  }
  counting->account_count = 0;
}

static void notice_new_world(tally *counting) {
  rpg_entity_id world_entity = rpg_world_entity(counting->world);
  if (!RPG_SAME(world_entity, counting->world_entity))
    close_accounts(counting);
  counting->world_entity = world_entity;
}

/* Up to date with whether the entity lives: each change of that raises an event. */
static account *account_of(tally *counting, rpg_entity_id entity) {
  rpg_entity_info info;
  bool is_known =
      !RPG_IS_NULL(entity) && rpg_inspect_entity(counting->world, entity, &info) == RPG_OK;
  size_t index = is_known ? (size_t)info.number + 1 : 0;
  if (index >= counting->account_count)
    counting->accounts =
        lengthen(counting->accounts, &counting->account_count, 2 * index + 1, sizeof(account));
  account *found = &counting->accounts[index];
  if (!found->name) {
    found->name = format_text("%s", is_known ? info.name : NO_SOURCE);
    found->lifetime.is_running = is_known && info.number == 0; /* the world's, since time 0 */
  }
  set_stopwatch(&found->lifetime, is_known && info.alive, rpg_time(counting->world));
  return found;
}

static void count_hit(account *source, const rpg_event *hit) {
  if (hit->part_count > source->type_count)
    source->damage =
        lengthen(source->damage, &source->type_count, hit->part_count, sizeof(rpg_number));
  for (size_t type = 0; type < hit->part_count; type++)
    source->damage[type] = add_saturating(source->damage[type], hit->parts[type]);
}

static void count_buff(account *holder, rpg_name name, bool is_gained) {
  size_t index = 0;
  while (index < holder->buff_count && !RPG_SAME(holder->buffs[index].name, name))
    index++;
  if (index == holder->buff_count)
    holder->buffs = lengthen(holder->buffs, &holder->buff_count, index + 1, sizeof(held_buff));
  held_buff *buff = &holder->buffs[index];
  buff->name = name;
  if (is_gained)
    buff->instances++;
  else if (buff->instances > 0) /* one that came with a load was never gained */
    buff->instances--;
  set_stopwatch(&buff->uptime, buff->instances > 0, holder->lifetime.elapsed);
}

static void observe(void *context, rpg_name name, rpg_entity_id subject, const rpg_event *event) {
  tally *counting = context;
  notice_new_world(counting);
  account *of_subject = account_of(counting, subject);
  if (event->shape == RPG_EVENT_BUFF)
    count_buff(of_subject, event->name, RPG_SAME(name, counting->gained_buff));
  else if (RPG_SAME(name, counting->took_damage))
    count_hit(account_of(counting, event->source), event);
}

tally *start_tally(rpg_world *world) {
  tally *counting = allocate(sizeof *counting);
  *counting = (tally){.world = world,
                      .took_damage = rpg_intern(world, "took_damage"),
                      .gained_buff = rpg_intern(world, "gained_buff")};
  rpg_set_observer(world, observe, counting);
  return counting;
}

/* ---- Adding up ---- */

void add_to_total(totals *sums, figure measured, rpg_number amount) {
  char *name = printable_copy(measured.name, strlen(measured.name));
  char *detail = printable_copy(measured.detail, strlen(measured.detail));
  size_t capacity = sums->figures.capacity;
  size_t index = index_of_figure(&sums->figures, (figure){measured.kind, name, detail});
  if (sums->figures.capacity > capacity)
    sums->values = lengthen(sums->values, &capacity, sums->figures.capacity, sizeof(rpg_number));
  sums->values[index] = add_saturating(sums->values[index], amount);
  free(name);
  free(detail);
}

void free_totals(totals *sums) {
  free_figures(&sums->figures);
  free(sums->values);
}

static void add_account(const rpg_world *world, const account *of, rpg_name_list types,
                        totals *sums) {
  for (size_t i = 0; i < of->type_count && i < types.count; i++) {
    const char *type = rpg_name_text(world, types.items[i]);
    if (of->damage[i] == 0)
      continue;
    add_to_total(sums, (figure){FIGURE_DAMAGE_BY_SOURCE, of->name, ""}, of->damage[i]);
    add_to_total(sums, (figure){FIGURE_DAMAGE_BY_TYPE, type, ""}, of->damage[i]);
    add_to_total(sums, (figure){FIGURE_DAMAGE, of->name, type}, of->damage[i]);
  }
  rpg_number lifetime = read_stopwatch(&of->lifetime, rpg_time(world));
  if (lifetime > 0)
    add_to_total(sums, (figure){FIGURE_LIFETIME, of->name, ""}, lifetime);
  for (size_t i = 0; i < of->buff_count; i++)
    add_to_total(sums, (figure){FIGURE_UPTIME, rpg_name_text(world, of->buffs[i].name), of->name},
                 read_stopwatch(&of->buffs[i].uptime, lifetime));
}

void finish_tally(tally *counting, totals *sums) {
  rpg_world *world = counting->world;
  rpg_set_observer(world, NULL, NULL);
  notice_new_world(counting);
  account_of(counting, counting->world_entity);
  add_to_total(sums, (figure){FIGURE_DURATION, "duration (s)", ""}, rpg_time(world));
  rpg_number_list metrics = rpg_metrics(world);
  for (size_t i = 0; i < metrics.count; i++)
    add_to_total(sums, (figure){FIGURE_METRIC, rpg_name_text(world, metrics.items[i].name), ""},
                 metrics.items[i].value);
  rpg_name_list types = {0};
  rpg_list_definitions(world, RPG_DEFINITION_DAMAGE_TYPE, &types);
  for (size_t i = 0; i < counting->account_count; i++)
    if (counting->accounts[i].name)
      add_account(world, &counting->accounts[i], types, sums);
  close_accounts(counting);
  free(counting->accounts);
  free(counting);
}
