/* Compiling a definition's label and text. */
#include "sim/text/wording.h"

#include "sim/effects/effect_type.h"

#include <string.h>

static const char *const TEXT_INPUT_NAMES[RPG_TEXT_INPUTS] = {[RPG_TEXT_DURATION] = "duration",
                                                              [RPG_TEXT_REMAINING] = "remaining",
                                                              [RPG_TEXT_PERIOD] = "period",
                                                              [RPG_TEXT_MAX_STACKS] = "max_stacks"};

/* A text captures no value of a buff's source: captures are saved, and a text must not change the
 * checksum. */
static rpg_setting setting_of(rpg_definition *definition) {
  rpg_setting setting = {.region = &definition->region, .is_untracked = true};
  if (rpg_is_effect_kind(definition->kind)) {
    setting.effect = (rpg_effect_type *)definition;
    setting.params_only =
        definition->kind == RPG_DEFINITION_ITEM || definition->kind == RPG_DEFINITION_AFFIX;
    setting.text_inputs = (rpg_text_list){TEXT_INPUT_NAMES, RPG_TEXT_INPUTS};
  }
  return setting;
}

static rpg_status compile_text(rpg_world *world, rpg_definition *definition, const char *text,
                               const rpg_template **compiled) {
  const rpg_setting setting = setting_of(definition);
  rpg_mask inputs = 0;
  assert(rpg_definition_of(definition->symbol, definition->kind) == NULL);
  /* So that a stat's text can show that stat. */
  rpg_symbol_bind(definition->symbol, definition->kind, definition);
  const rpg_status status = rpg_compile_template(world, &setting, text, compiled, &inputs);
  rpg_symbol_bind(definition->symbol, definition->kind, NULL);
  return status;
}

rpg_status rpg_wording_compile(rpg_world *world, rpg_definition *definition, const char *label,
                               const char *text) {
  if (label == NULL && text == NULL)
    return RPG_OK;
  const size_t length = label == NULL ? 0 : strlen(label);
  if (length > RPG_MAX_LABEL_LENGTH || (length > 0 && !rpg_is_utf8(label, length))) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "label: it must be UTF-8, and at most %d bytes",
                    RPG_MAX_LABEL_LENGTH);
  }
  rpg_wording *wording = RPG_REGION_NEW(&definition->region, rpg_wording, 1);
  wording->label = rpg_region_text(&definition->region, label);
  definition->wording = wording;
  return compile_text(world, definition, text, &wording->text);
}

void rpg_wording_borrow_text(rpg_definition *definition, const rpg_definition *lender) {
  if (lender->wording == NULL || lender->wording->text == NULL)
    return;
  const rpg_wording wording = {definition->wording ? definition->wording->label : NULL,
                               lender->wording->text};
  definition->wording = rpg_region_copy(&definition->region, &wording, sizeof wording);
}
