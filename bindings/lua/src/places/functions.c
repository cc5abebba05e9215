/* Naming a function by its place in a file, and finding it again after a patch. */
#include "places/functions.h"

#include <string.h>

#include "content/files.h"
#include "vm/threads.h"

static bool is_function(const rpgl_content *record) {
  return record->object.tag == RPGV_CLOSURE && !record->upvalue &&
         !rpgv_is_stripped(record->object.as.closure->proto);
}

static rpgl_outline *outline_in_function(const rpgl_workspace *work, const rpgv_proto *proto) {
  rpgl_outline *outline = rpgl_recall(work, &proto->children);
  if (!outline) {
    outline = rpgl_outline_of_functions(work, &proto, 1);
    rpgl_note(work, &proto->children, outline);
  }
  return outline;
}

/* The main scripts count as one file, whatever they are called. Null if the module has no
 * functions. */
static rpgl_outline *outline_in_module(const rpgl_workspace *work, rpgv_value module) {
  size_t count = 0;
  while (rpgl_chunk_of(work->frame, module, count))
    count++;
  const rpgv_closure *first = rpgl_chunk_of(work->frame, module, 0);
  rpgl_outline *outline = first ? rpgl_recall(work, &first->proto) : NULL;
  if (first && !outline) {
    const rpgv_proto **protos = RPGL_WORK_NEW(work, const rpgv_proto *, count);
    for (size_t i = 0; i < count; i++)
      protos[i] = rpgl_chunk_of(work->frame, module, i)->proto;
    outline = rpgl_outline_of_functions(work, protos, count);
    rpgl_note(work, &first->proto, outline);
  }
  return outline;
}

static const rpgv_proto *function_at(const rpgl_site *site) {
  return site->proto->children[rpgv_decode(site->proto, site->pc).bx];
}

/* ---- Naming ---- */

static const rpgv_proto *parent_of(const rpgl_frame *frame, rpgl_file file,
                                   const rpgv_proto *proto) {
  const rpgv_proto *parent = file.chunk ? rpgv_parent_of(file.chunk->proto, proto) : NULL;
  for (const rpgl_content *record = frame->binding->content.first; record && !parent;
       record = record->next)
    parent = is_function(record) ? rpgv_parent_of(record->object.as.closure->proto, proto) : NULL;
  return parent;
}

bool rpgl_is_scripts_code(const rpgl_frame *frame, const rpgv_proto *proto) {
  return parent_of(frame, rpgl_file_of(frame, proto), proto) != NULL;
}

/* Of several, the one that every process picks. */
static rpgl_content *content_with_code(const rpgl_binding *binding, const rpgv_proto *proto,
                                       size_t *count) {
  rpgl_content *found = NULL;
  RPGL_EACH_CONTENT (record, binding) {
    if (is_function(record) && record->object.as.closure->proto == proto &&
        !record->is_incidental) {
      found = !found || record->hash < found->hash ? record : found;
      ++*count;
    }
  }
  return found;
}

rpgl_code *rpgl_name_code(const rpgl_workspace *work, const rpgv_proto *proto) {
  rpgl_code *code = rpgl_recall(work, proto);
  if (code)
    return code;
  const rpgl_file file = rpgl_file_of(work->frame, proto);
  const rpgv_proto *parent = parent_of(work->frame, file, proto);
  if (!parent)
    return NULL;
  code = RPGL_WORK_NEW(work, rpgl_code, 1);
  const bool is_at_top = file.chunk && file.chunk->proto == parent;
  if (is_at_top) {
    code->module = file.module;
  } else {
    code->function = content_with_code(work->frame->binding, parent, &(size_t){0});
    code->parent = code->function ? NULL : rpgl_name_code(work, parent);
  }
  if (!is_at_top && !code->function && !code->parent)
    return NULL;
  const bool is_of_main_script = is_at_top && rpgv_length(file.module.as.string) == 0;
  code->point.outline =
      is_of_main_script ? outline_in_module(work, file.module) : outline_in_function(work, parent);
  while (function_at(rpgl_site_at(code->point)) != proto)
    code->point.position++;
  rpgl_note(work, proto, code);
  return code;
}

/* ---- Finding ---- */

bool rpgl_find_code(const rpgl_workspace *work, rpgl_code *code) {
  if (code->is_sought)
    return code->proto != NULL;
  code->is_sought = true;
  const rpgl_outline *today = NULL;
  if (!rpgv_is_nil(code->module)) {
    today = outline_in_module(work, code->module);
  } else if (code->function && is_function(code->function)) {
    code->origin = code->function->object.as.closure;
    today = outline_in_function(work, code->origin->proto);
  } else if (code->parent && rpgl_find_code(work, code->parent)) {
    code->origin = code->parent->origin;
    today = outline_in_function(work, code->parent->proto);
  }
  const rpgl_site *site = today ? rpgl_find_point(work, code->point, today) : NULL;
  code->proto = site ? function_at(site) : NULL;
  if (site && !code->origin)
    code->origin = rpgl_file_of(work->frame, code->proto).chunk;
  return site != NULL;
}

rpgl_code *rpgl_name_code_in_list(const rpgl_workspace *work, const rpgl_content *record) {
  bool is_in_list = false;
  for (const rpgl_content *at = is_function(record) ? record : NULL; at && !is_in_list;
       at = at->path.parent)
    is_in_list = at->path.route == RPGL_BY_ITEM && rpgv_is_nil(at->path.scope);
  rpgl_code *code = is_in_list ? rpgl_name_code(work, record->object.as.closure->proto) : NULL;
  return code && !rpgv_is_nil(code->module) ? code : NULL;
}

rpgl_content *rpgl_find_moved_function(const rpgl_workspace *work, rpgl_code *code,
                                       rpgl_content *by_name) {
  if (!rpgl_find_code(work, code))
    return NULL;
  if (by_name && is_function(by_name) && by_name->object.as.closure->proto == code->proto)
    return by_name;
  size_t count = 0;
  rpgl_content *found = content_with_code(work->frame->binding, code->proto, &count);
  return count == 1 ? found : NULL;
}

int rpgl_position_of_upvalue(const rpgv_proto *proto, const char *name) {
  int position = proto->capture_count;
  while (position > 0 && strcmp(proto->captures[position - 1].name->text, name) != 0)
    position--;
  return position;
}

rpgv_closure *rpgl_push_closure_of(rpgl_frame *frame, const rpgl_code *code) {
  rpgv_closure *closure = rpgv_push_closure(frame->lua, code->proto);
  for (int i = 1; i <= closure->upvalue_count; i++) {
    const char *name = code->proto->captures[i - 1].name->text;
    const int in_origin = rpgl_position_of_upvalue(code->origin->proto, name);
    if (rpgl_is_sandbox_name(name) && in_origin > 0) {
      rpgl_join_upvalues(frame->lua, closure, i, code->origin, in_origin);
    } else if (strcmp(name, "_ENV") == 0) {
      rpgl_set_upvalue(frame->lua, closure, i,
                       rpgv_of_table(rpgl_table_in_ref(frame, LUA_RIDX_GLOBALS)));
    }
  }
  return closure;
}

bool rpgl_join_new_upvalue(rpgl_frame *frame, rpgv_closure *closure, int position) {
  rpgl_path path;
  const rpgl_content *local = rpgl_path_of_local(frame, closure->proto, position, &path)
                                  ? rpgl_follow_path(frame, path)
                                  : NULL;
  if (local)
    rpgl_join_upvalues(frame->lua, closure, position, local->object.as.closure, local->upvalue);
  return local || rpgl_is_implicit_upvalue(frame, closure, position);
}
