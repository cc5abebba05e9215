/* The scripts' files, each kept as its main function (its chunk): the root from which the functions
 * that are written in it can be found. A module is a string here; the main scripts' is empty. */
#ifndef RPGL_FILES_H
#define RPGL_FILES_H

#include "content/content.h"

typedef struct rpgl_file {
  rpgv_closure *chunk; /* null if there is no such file */
  rpgv_value module;
} rpgl_file;

/* Forgets the modules. */
void rpgl_forget_files(rpgl_frame *frame);
/* Makes the chunk today's for its module. A module's earlier one stays known until it is dropped.
 */
void rpgl_use_file(rpgl_frame *frame, rpgl_file file);
void rpgl_drop_file(rpgl_frame *frame, rpgv_closure *chunk);

/* The rest neither allocate nor raise. */

/* Today's, from 0; null past the last. Only the main scripts have several. */
rpgv_closure *rpgl_chunk_of(const rpgl_frame *frame, rpgv_value module, size_t index);
/* The file in which the function is written. */
rpgl_file rpgl_file_of(const rpgl_frame *frame, const rpgv_proto *proto);
/* The instruction of `parent` that makes the function. */
int rpgl_pc_of_child(const rpgv_proto *parent, const rpgv_proto *child);
/* False unless the function's upvalue, from 1, is the first local of its name at the top of a file.
 */
bool rpgl_path_of_local(const rpgl_frame *frame, const rpgv_proto *proto, int upvalue,
                        rpgl_path *path);
/* The same for the table that the function is a method of, as in `function Purse:add()`. */
bool rpgl_path_of_class(const rpgl_frame *frame, const rpgv_proto *method, rpgl_path *path);

/* A name in a function's debug information, which is a string of Lua's like any other. */
static inline rpgv_value rpgl_value_of_name(const rpgv_string *name) {
  return (rpgv_value){{.string = (rpgv_string *)name}, name->tag | RPGV_COLLECTED};
}

void rpgl_note_chunk(rpgl_frame *frame, rpgl_file file);
/* Notes that the module has loaded, so that the objects made since its chunk are known as its own,
 * or as those of the modules that it required. */
void rpgl_note_loaded(rpgl_frame *frame, rpgv_value module);
/* A reload notes each new record instead, so that reloads leave nothing behind. */
void rpgl_note_reloaded(const rpgl_frame *frame, rpgl_content *record, rpgv_value module);
bool rpgl_was_made_by_module(const rpgl_frame *frame, const rpgl_content *record);
bool rpgl_was_made_by(const rpgl_frame *frame, const rpgl_content *record, rpgv_value module);

#endif
