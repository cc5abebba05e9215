/* Parses the sheet of a call, or has the host find it among those that were parsed before. */
#include "parsing.h"

#include "numbers.h"

#include <lauxlib.h>
#include <setjmp.h>
#include <string.h>

typedef struct request {
  const rpg_sheet_source *source;
  const rpg_column_choice *columns; /* of an affix sheet, or null */
  bool reads_strings;
} request;

typedef struct parsed_sheet {
  rpg_sheet sheet;
  rpg_affix_list affixes;
} parsed_sheet;

static parsed_sheet parse(const request *asked) {
  parsed_sheet parsed = {0};
  rpg_sheet_read(&parsed.sheet, asked->source);
  if (asked->columns) {
    parsed.affixes = rpg_list_affixes(&parsed.sheet, asked->columns);
  } else if (!asked->reads_strings) {
    rpg_sheet_find_lists(&parsed.sheet);
    rpg_sheet_find_decimal_mark(&parsed.sheet, NULL, 0);
  }
  return parsed;
}

/* ---- Parsing into the host's memory ---- */

typedef struct allocator {
  rpg_result_memory memory;
  jmp_buf on_failure;
} allocator;

static void *allocate_or_jump(void *context, size_t size) {
  allocator *self = context;
  void *block = self->memory.allocate(self->memory.context, size);
  if (!block)
    longjmp(self->on_failure, 1);
  return block;
}

static const parsed_sheet *parse_with(allocator *memory, request asked) {
  rpg_sheet_source source = *asked.source;
  source.allocate = allocate_or_jump;
  source.context = memory;
  asked.source = &source;
  parsed_sheet *parsed = allocate_or_jump(memory, sizeof *parsed);
  *parsed = parse(&asked);
  parsed->sheet.source = (rpg_sheet_source){0};
  return parsed;
}

static const void *derive(const rpg_derivation *self, rpg_result_memory memory) {
  allocator jumping = {.memory = memory};
  if (setjmp(jumping.on_failure) != 0)
    return NULL;
  return parse_with(&jumping, *(const request *)self->context);
}

/* ---- The options, as bytes that differ whenever they do ---- */

static void add_number(luaL_Buffer *bytes, size_t number) {
  luaL_addlstring(bytes, (const char *)&number, sizeof number);
}

static void add_text(luaL_Buffer *bytes, const char *text) {
  luaL_addlstring(bytes, text, strlen(text) + 1);
}

static void add_column_options(luaL_Buffer *bytes, rpg_column_options options) {
  add_number(bytes, options.count);
  for (size_t i = 0; i < options.count; i++) {
    add_text(bytes, options.items[i].column);
    add_text(bytes, options.items[i].value);
  }
}

static rpg_bytes push_options(lua_State *lua, const request *asked) {
  const rpg_sheet_source *source = asked->source;
  luaL_Buffer bytes;
  luaL_buffinit(lua, &bytes);
  add_text(&bytes, source->encoding ? source->encoding : "");
  add_number(&bytes, (size_t)source->decimal_mark);
  add_number(&bytes, source->header_row);
  add_number(&bytes, source->has_skip ? 1 + source->skip : 0);
  add_column_options(&bytes, source->renames);
  add_column_options(&bytes, source->types);
  /* The source's `columns` follow from the rest. */
  add_number(&bytes, asked->reads_strings);
  for (rpg_column_set set = 0; asked->columns && set < COLUMN_SETS; set++)
    add_number(&bytes, asked->columns->is_given[set] ? 1U + asked->columns->is_wanted[set] : 0);
  luaL_pushresult(&bytes);
  return (rpg_bytes){lua_tostring(lua, -1), (size_t)lua_rawlen(lua, -1)};
}

static parsed_sheet parse_through_host(const rpg_sheet_call *call, request *asked) {
  const rpg_derivation parsing = {derive, asked->source->bytes, push_options(call->lua, asked),
                                  asked};
  parsed_sheet parsed = *(const parsed_sheet *)call->sheets->host.parse(call->lua, &parsing);
  lua_pop(call->lua, 1);
  rpg_sheet *sheet = &parsed.sheet;
  sheet->source = *asked->source;
  sheet->problem_capacity = sheet->problem_count;
  if (sheet->problem_count > 0) /* the call sorts them, and adds its own */
    sheet->problems = memcpy(RPG_SHEET_NEW(sheet, rpg_sheet_problem, sheet->problem_count),
                             sheet->problems, sheet->problem_count * sizeof *sheet->problems);
  return parsed;
}

void rpg_sheet_call_parse(rpg_sheet_call *call, const rpg_sheet_source *source,
                          const rpg_column_choice *columns) {
  request asked = {source, columns, call->reads_strings};
  const parsed_sheet parsed =
      call->sheets->host.parse ? parse_through_host(call, &asked) : parse(&asked);
  call->sheet = parsed.sheet;
  call->affixes = parsed.affixes;
}
