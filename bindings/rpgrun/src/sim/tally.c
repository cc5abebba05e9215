/* Tallying a run's damage, healing, deaths and buff uptimes. */
#include "sim/tally.h"

#include "rpg/entities.h"
#include "rpg/events.h"
#include "rpg/internal/script.h"
#include "rpg/values.h"
#include "rpg/world.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

#define NO_SOURCE "(no source)"
#define NO_CAUSE "(other)"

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

/* What is counted both for an entity and for the team that it is in at the time. */
typedef enum measure { DEALT, TAKEN, HEALED, DEATHS, MEASURES } measure;

static const struct {
  figure_kind of_entity, of_team;
} measure_kinds[MEASURES] = {
    [DEALT] = {FIGURE_DAMAGE_BY_SOURCE, FIGURE_TEAM_DAMAGE},
    [TAKEN] = {FIGURE_DAMAGE_TAKEN, FIGURE_TEAM_DAMAGE_TAKEN},
    [HEALED] = {FIGURE_HEALING_TAKEN, FIGURE_TEAM_HEALING_TAKEN},
    [DEATHS] = {FIGURE_DEATHS, FIGURE_TEAM_DEATHS},
};

typedef struct account {
  char *name;         /* null until the entity has had an event */
  rpg_number team;    /* at its latest event; RPG_NONE for the world and for no source */
  stopwatch lifetime; /* on the world's time */
  rpg_number measures[MEASURES];
  rpg_number healing; /* that it gave */
  rpg_number *damage; /* that it dealt, by the type's index */
  size_t type_count;
  held_buff *buffs;
  size_t buff_count;
} account;

typedef struct team_account {
  rpg_number team;
  rpg_number measures[MEASURES];
} team_account;

typedef struct cause_account {
  const char *noun;
  char *name;
  rpg_number damage;
} cause_account;

struct tally {
  rpg_world *world;
  rpg_entity_id world_entity; /* another after a reset or a load, which start the count anew */
  rpg_name took_damage, took_heal, died, gained_buff, team;
  account *accounts; /* the first for what has no source, then by the entity's number */
  size_t account_count;
  team_account *teams;
  size_t team_count;
  cause_account *causes;
  size_t cause_count;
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
  for (size_t i = 0; i < counting->cause_count; i++)
    free(counting->causes[i].name);
  free(counting->accounts);
  free(counting->teams);
  free(counting->causes);
  counting->accounts = NULL;
  counting->teams = NULL;
  counting->causes = NULL;
  counting->account_count = counting->team_count = counting->cause_count = 0;
}

static void notice_new_world(tally *counting) {
  rpg_entity_id world_entity = rpg_world_entity(counting->world);
  if (!RPG_SAME(world_entity, counting->world_entity))
    close_accounts(counting);
  counting->world_entity = world_entity;
}

/* Up to date with whether the entity lives: each change of that raises an event. The pointer
 * is good until the next call. */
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
    found->name = copy_text(is_known ? info.name : NO_SOURCE);
    found->lifetime.is_running = is_known && info.number == 0; /* the world's, since time 0 */
    found->team = RPG_NONE;
  }
  if (is_known && info.readable && info.number > 0)
    (void)rpg_get(counting->world, entity, counting->team, &found->team);
  set_stopwatch(&found->lifetime, is_known && info.alive, rpg_time(counting->world));
  return found;
}

static void add_to_measure(tally *counting, account *of, measure which, rpg_number amount) {
  of->measures[which] = add_saturating(of->measures[which], amount);
  if (of->team == RPG_NONE)
    return;
  size_t index = 0;
  while (index < counting->team_count && counting->teams[index].team != of->team)
    index++;
  if (index == counting->team_count)
    PUSH(counting->teams, counting->team_count, (team_account){.team = of->team});
  rpg_number *sum = &counting->teams[index].measures[which];
  *sum = add_saturating(*sum, amount);
}

static void count_cause(tally *counting, const rpg_event *hit) {
  rpg_cause cause = rpg_cause_of_hit(counting->world, hit);
  if (!cause.name)
    cause = (rpg_cause){"", NO_CAUSE};
  size_t index = 0;
  while (index < counting->cause_count && (strcmp(counting->causes[index].name, cause.name) != 0 ||
                                           strcmp(counting->causes[index].noun, cause.noun) != 0))
    index++;
  if (index == counting->cause_count)
    PUSH(counting->causes, counting->cause_count,
         (cause_account){cause.noun, copy_text(cause.name), 0});
  counting->causes[index].damage = add_saturating(counting->causes[index].damage, hit->amount);
}

static void count_hit(tally *counting, account *target, const rpg_event *hit) {
  add_to_measure(counting, target, TAKEN, hit->amount);
  count_cause(counting, hit);
  account *source = account_of(counting, hit->source);
  add_to_measure(counting, source, DEALT, hit->amount);
  if (hit->part_count > source->type_count)
    source->damage =
        lengthen(source->damage, &source->type_count, hit->part_count, sizeof(rpg_number));
  for (size_t type = 0; type < hit->part_count; type++)
    source->damage[type] = add_saturating(source->damage[type], hit->parts[type]);
}

static void count_heal(tally *counting, account *target, const rpg_event *heal) {
  add_to_measure(counting, target, HEALED, heal->amount);
  account *source = account_of(counting, heal->source);
  source->healing = add_saturating(source->healing, heal->amount);
}

static void count_buff(account *holder, rpg_name name, bool is_gained) {
  size_t index = 0;
  while (index < holder->buff_count && !RPG_SAME(holder->buffs[index].name, name))
    index++;
  if (index == holder->buff_count)
    PUSH(holder->buffs, holder->buff_count, (held_buff){.name = name});
  held_buff *buff = &holder->buffs[index];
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
    count_hit(counting, of_subject, event);
  else if (RPG_SAME(name, counting->took_heal))
    count_heal(counting, of_subject, event);
  else if (RPG_SAME(name, counting->died))
    add_to_measure(counting, of_subject, DEATHS, RPG_ONE);
}

tally *start_tally(rpg_world *world) {
  tally *counting = allocate(sizeof *counting);
  *counting = (tally){.world = world,
                      .took_damage = rpg_intern(world, "took_damage"),
                      .took_heal = rpg_intern(world, "took_heal"),
                      .died = rpg_intern(world, "died"),
                      .gained_buff = rpg_intern(world, "gained_buff"),
                      .team = rpg_intern(world, "team")};
  rpg_set_observer(world, observe, counting);
  return counting;
}

/* ---- Adding up ---- */

void add_to_total(totals *sums, figure measured, rpg_number amount) {
  char *name = printable_copy(measured.name);
  char *detail = printable_copy(measured.detail);
  size_t count = sums->figures.count;
  size_t index = index_of_figure(&sums->figures, (figure){measured.kind, name, detail});
  if (index == count)
    PUSH(sums->values, count, 0);
  sums->values[index] = add_saturating(sums->values[index], amount);
  free(name);
  free(detail);
}

void free_totals(totals *sums) {
  free_figures(&sums->figures);
  free(sums->values);
}

/* So that a report has no row for what never happened. */
static void add_unless_zero(totals *sums, figure measured, rpg_number amount) {
  if (amount != 0)
    add_to_total(sums, measured, amount);
}

static void add_team(const team_account *of, totals *sums) {
  char team[RPG_NUMBER_TEXT_SIZE];
  rpg_number_format(of->team, team);
  for (measure which = 0; which < MEASURES; which++)
    add_to_total(sums, (figure){measure_kinds[which].of_team, team, ""}, of->measures[which]);
}

static void add_account(const rpg_world *world, const account *of, rpg_name_list types,
                        totals *sums) {
  for (measure which = 0; which < MEASURES; which++)
    add_unless_zero(sums, (figure){measure_kinds[which].of_entity, of->name, ""},
                    of->measures[which]);
  add_unless_zero(sums, (figure){FIGURE_HEALING_BY_SOURCE, of->name, ""}, of->healing);
  for (size_t i = 0; i < of->type_count && i < types.count; i++) {
    const char *type = rpg_name_text(world, types.items[i]);
    add_unless_zero(sums, (figure){FIGURE_DAMAGE_BY_TYPE, type, ""}, of->damage[i]);
    add_unless_zero(sums, (figure){FIGURE_DAMAGE, of->name, type}, of->damage[i]);
  }
  if (of->team != RPG_NONE) {
    char team[RPG_NUMBER_TEXT_SIZE];
    rpg_number_format(of->team, team);
    add_to_total(sums, (figure){FIGURE_TEAM_MEMBER, team, of->name}, RPG_ONE);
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
  for (size_t i = 0; i < counting->team_count; i++)
    add_team(&counting->teams[i], sums);
  for (size_t i = 0; i < counting->cause_count; i++) {
    const cause_account *cause = &counting->causes[i];
    add_unless_zero(sums, (figure){FIGURE_DAMAGE_BY_CAUSE, cause->name, cause->noun},
                    cause->damage);
  }
  close_accounts(counting);
  free(counting);
}
