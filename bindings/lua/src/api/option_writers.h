/* Writing a def back as the options that would give it, by the same tables of fields that read
 * them. This is for defs that no script has made, such as those of a sheet. */
#ifndef RPGL_OPTION_WRITERS_H
#define RPGL_OPTION_WRITERS_H

#include "base/options.h"

void rpgl_push_options(lua_State *lua, const rpgl_schema *schema, const void *def);

/* Each takes a member. */
rpgl_option_writer rpgl_write_boolean, rpgl_write_number, rpgl_write_text, rpgl_write_texts,
    rpgl_write_modifiers;
/* These take an rpg_effect_def, an rpg_buff_action_def and an rpg_affix_def. */
rpgl_option_writer rpgl_write_params, rpgl_write_buff_params, rpgl_write_weight;

#define RPGL_WRITER_OF(member)                                                                     \
  _Generic(member,                                                                                 \
      bool: rpgl_write_boolean,                                                                    \
      rpg_number: rpgl_write_number,                                                               \
      const char *: rpgl_write_text,                                                               \
      rpg_text_list: rpgl_write_texts,                                                             \
      rpg_modifier_list: rpgl_write_modifiers,                                                     \
      default: NULL)

#endif
