/* The functions that the manual's C blocks define. One that is missing here draws a warning. */
#ifndef RPG_TESTS_MANUAL_H
#define RPG_TESTS_MANUAL_H

#include "rpg/attached.h"
#include "rpg/rpg.h"

#include <stdio.h>

/* embedding.md */
int first_program(void);
rpg_status create_runtime(rpg_file_loader_fn *read_from_pack, rpg_runtime **runtime);
rpg_status open_zone(rpg_cache *cache, const char *script, uint64_t seed, rpg_runtime **zone);
rpg_status create_in_buffer(void *buffer, size_t size, rpg_runtime **runtime);
rpg_status run_frame(rpg_runtime *runtime, double seconds, double *blend);
rpg_entity_id spawn_wolf(rpg_world *world, uint64_t user_id);
void exchange(rpg_world *world, rpg_entity_list all, const rpg_point *from_physics, rpg_name speed,
              rpg_number *speeds);
void arm_and_strike(rpg_world *world, rpg_entity_id hero, rpg_entity_id foe);
void play_sounds(rpg_world *world, void (*play)(const char *name, rpg_point where));
rpg_status cast(rpg_runtime *runtime, const char *spell);
rpg_status offer_sky(rpg_runtime *runtime, bool *night);
rpg_status print_drop_rates(rpg_runtime *runtime, const char *table, FILE *file);
void define_bleeding_out(rpg_world *world);

/* rollback.md */
rpg_status roll_back(rpg_runtime *runtime, rpg_snapshot *saved);
rpg_status order_attack(rpg_runtime *runtime, uint32_t player, int64_t tick);

/* attached.md */
rpg_world *attach(struct lua_State *lua, rpg_log_fn *log, void *game);

#endif
