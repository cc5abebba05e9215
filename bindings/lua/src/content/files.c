/* Which file each function comes from. */
#include "content/files.h"

#include "vm/bytecode.h"

/* A host may run any number of main scripts. Past this many, the functions that the oldest of those
 * after the first make can no longer be saved. */
enum { MOST_MAIN_SCRIPTS = 256 };

static rpgv_value value_of(rpgv_closure *chunk) {
  return (rpgv_value){{.closure = chunk}, RPGV_CLOSURE};
}

static bool is_main(rpgv_value module) { return rpgv_length(module.as.string) == 0; }

void rpgl_forget_files(rpgl_frame *frame) {
  rpgv_table *chunks = rpgl_table_in_ref(frame, frame->binding->content.chunks_ref);
  rpgv_table *files = rpgl_table_in_ref(frame, frame->binding->content.files_ref);
  RPGV_EACH_PAIR (pair, chunks) {
    if (!is_main(pair.at.value)) {
      rpgv_set(frame->lua, files, pair.at.value, RPGV_NIL);
      rpgv_set(frame->lua, chunks, pair.at.key, RPGV_NIL);
    }
  }
}

void rpgl_drop_file(rpgl_frame *frame, rpgv_closure *chunk) {
  rpgv_set(frame->lua, rpgl_table_in_ref(frame, frame->binding->content.chunks_ref),
           value_of(chunk), RPGV_NIL);
}

void rpgl_use_file(rpgl_frame *frame, rpgl_file file) {
  lua_State *lua = frame->lua;
  const rpgl_content_set *content = &frame->binding->content;
  /* One that has no functions in it, such as a large table of data, need not be kept. */
  const bool is_kept = file.chunk->proto->child_count > 0;
  rpgv_push(lua, rpgv_of_table(rpgl_subtable(frame, content->files_ref, file.module)));
  lua_Integer position = is_main(file.module) ? (lua_Integer)lua_rawlen(lua, -1) + 1 : 1;
  if (is_kept && position > MOST_MAIN_SCRIPTS) {
    lua_rawgeti(lua, -1, 2);
    rpgl_drop_file(frame, rpgv_pop(lua).as.closure);
    for (position = 2; position < MOST_MAIN_SCRIPTS; position++) {
      lua_rawgeti(lua, -1, position + 1);
      lua_rawseti(lua, -2, position);
    }
  }
  if (is_kept)
    rpgv_set(lua, rpgl_table_in_ref(frame, content->chunks_ref), value_of(file.chunk), file.module);
  rpgv_push(lua, is_kept ? value_of(file.chunk) : RPGV_NIL);
  lua_rawseti(lua, -2, position);
  lua_pop(lua, 1);
}

/* ---- Who made an object ----
 * The list of spans has three items for each: the first age, the age after the last, and the
 * module. An inner span comes before those around it. Under a module's name is its latest chunk's
 * age. A host's own Lua state has no ages, so there the list stays empty. */

static lua_Integer age_of(const rpgl_frame *frame, rpgv_value object) {
  rpgv_push(frame->lua, object);
  const rpg_lua_host *host = &frame->binding->host;
  const uint64_t age = host->age ? host->age(frame->lua, -1) : 0;
  lua_pop(frame->lua, 1);
  return (lua_Integer)age;
}

void rpgl_note_chunk(rpgl_frame *frame, rpgl_file file) {
  rpgv_set(frame->lua, rpgl_table_in_ref(frame, frame->binding->content.spans_ref), file.module,
           (rpgv_value){{.integer = age_of(frame, value_of(file.chunk))}, RPGV_INTEGER});
}

void rpgl_note_loaded(rpgl_frame *frame, rpgv_value module) {
  lua_State *lua = frame->lua;
  if (!frame->binding->host.new_age)
    return;
  rpgl_push_ref(lua, frame->binding->content.spans_ref);
  const lua_Integer length = (lua_Integer)(lua_rawlen(lua, -1) / 3 * 3);
  lua_pushinteger(lua, rpgv_get(lua, rpgv_at(lua, -1).as.table, module).as.integer);
  lua_rawseti(lua, -2, length + 1);
  lua_pushinteger(lua, (lua_Integer)frame->binding->host.new_age(lua));
  lua_rawseti(lua, -2, length + 2);
  rpgv_push(lua, module);
  lua_rawseti(lua, -2, length + 3);
  lua_pop(lua, 1);
}

static uint64_t hash_of(rpgv_value module) {
  return rpgl_hash_of_path((rpgl_path){.route = RPGL_BY_MODULE, .key = module});
}

/* Nil if the object was made in no module's first loading. */
static rpgv_value module_of_span(const rpgl_frame *frame, rpgv_value object) {
  rpgv_table *spans = rpgl_table_in_ref(frame, frame->binding->content.spans_ref);
  const lua_Integer age = age_of(frame, object);
  for (lua_Integer first = 1;; first += 3) {
    rpgv_value span[3];
    for (int i = 0; i < 3; i++)
      span[i] = rpgv_get(frame->lua, spans, (rpgv_value){{.integer = first + i}, RPGV_INTEGER});
    if (rpgv_is_nil(span[2]) || (age >= span[0].as.integer && age < span[1].as.integer))
      return span[2];
  }
}

void rpgl_note_reloaded(const rpgl_frame *frame, rpgl_content *record, rpgv_value module) {
  record->maker = rpgv_is_nil(module_of_span(frame, record->object)) ? hash_of(module) : 0;
}

bool rpgl_was_made_by_module(const rpgl_frame *frame, const rpgl_content *record) {
  const rpgl_guest *guest = frame->binding->guest;
  return record->maker != 0 || (guest ? guest->is_of_module(frame, record)
                                      : !rpgv_is_nil(module_of_span(frame, record->object)));
}

bool rpgl_was_made_by(const rpgl_frame *frame, const rpgl_content *record, rpgv_value module) {
  return record->maker != 0 ? record->maker == hash_of(module)
                            : rpgv_is_same(module_of_span(frame, record->object), module);
}

/* ---- Finding code and locals ---- */

rpgv_closure *rpgl_chunk_of(const rpgl_frame *frame, rpgv_value module, size_t index) {
  const rpgv_value position = {{.integer = (lua_Integer)index + 1}, RPGV_INTEGER};
  const rpgv_value list =
      rpgv_get(frame->lua, rpgl_table_in_ref(frame, frame->binding->content.files_ref), module);
  const rpgv_value chunk = rpgv_is_nil(list) ? list : rpgv_get(frame->lua, list.as.table, position);
  return rpgv_is_nil(chunk) ? NULL : chunk.as.closure;
}

rpgl_file rpgl_file_of(const rpgl_frame *frame, const rpgv_proto *proto) {
  const rpgv_table *chunks = rpgl_table_in_ref(frame, frame->binding->content.chunks_ref);
  RPGV_EACH_PAIR (pair, chunks)
    if (rpgv_parent_of(pair.at.key.as.closure->proto, proto))
      return (rpgl_file){pair.at.key.as.closure, pair.at.value};
  return (rpgl_file){0};
}

int rpgl_pc_of_child(const rpgv_proto *parent, const rpgv_proto *child) {
  int pc = 0;
  while (rpgv_decode(parent, pc).op != OP_CLOSURE ||
         parent->children[rpgv_decode(parent, pc).bx] != child)
    pc++;
  return pc;
}

/* Null if there are several, whose order a patch may change. */
static const rpgv_local *top_local_named(const rpgv_proto *chunk, const rpgv_string *name) {
  const rpgv_local *found = NULL;
  int count = 0;
  for (int i = 0; i < chunk->local_count; i++) {
    if (chunk->locals[i].end == chunk->code_size &&
        rpgv_is_same(rpgl_value_of_name(chunk->locals[i].name), rpgl_value_of_name(name))) {
      found = &chunk->locals[i];
      count++;
    }
  }
  return count == 1 ? found : NULL;
}

bool rpgl_path_of_local(const rpgl_frame *frame, const rpgv_proto *proto, int upvalue,
                        rpgl_path *path) {
  const rpgl_file file = rpgl_file_of(frame, proto);
  const rpgv_capture *capture = &proto->captures[upvalue - 1];
  const rpgv_proto *chunk = file.chunk ? file.chunk->proto : NULL;
  const rpgv_local *local = chunk ? top_local_named(chunk, capture->name) : NULL;
  if (!local)
    return false;
  const rpgv_proto *parent = rpgv_parent_of(chunk, proto);
  for (; parent != chunk && !capture->is_register; parent = rpgv_parent_of(chunk, proto)) {
    proto = parent;
    capture = &proto->captures[capture->index];
  }
  *path = (rpgl_path){
      .route = RPGL_BY_LOCAL, .scope = file.module, .key = rpgl_value_of_name(local->name)};
  if (parent != chunk || !capture->is_register)
    return false;
  /* The scope of a `local function` begins only after the instruction that makes it. */
  const int pc = rpgl_pc_of_child(chunk, proto);
  const rpgv_local *captured = rpgv_local_in(chunk, pc, capture->index);
  return (captured ? captured : rpgv_local_in(chunk, pc + 1, capture->index)) == local;
}

bool rpgl_path_of_class(const rpgl_frame *frame, const rpgv_proto *method, rpgl_path *path) {
  const rpgl_file file = rpgl_file_of(frame, method);
  if (!file.chunk || rpgv_parent_of(file.chunk->proto, method) != file.chunk->proto)
    return false;
  const rpgv_proto *chunk = file.chunk->proto;
  const int next = rpgl_pc_of_child(chunk, method) + 1;
  const rpgv_instruction store = rpgv_decode(chunk, next);
  const rpgv_local *table = rpgv_is_among(store.op, OP_SETTABLE, OP_SETFIELD)
                                ? rpgv_local_in(chunk, next, store.a)
                                : NULL;
  if (!table || top_local_named(chunk, table->name) != table)
    return false;
  *path = (rpgl_path){
      .route = RPGL_BY_CLASS, .scope = file.module, .key = rpgl_value_of_name(table->name)};
  return true;
}
