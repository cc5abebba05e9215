/* Outlines of functions, and the alignment of two of them. */
#include "places/outlines.h"
#include "content/content.h"
#include "vm/guards.h"

#include <string.h>

/* How far back the arguments that come before a function are sought. */
enum { CONTEXT_LENGTH = 256 };
/* Of a longer branch only the first sites count, or a chain of `elseif` would take quadratic time.
 */
enum { LONGEST_BRANCH = 64 };

/* ---- Digests: FNV-1a, over bytes that are the same on every platform ---- */

#define EMPTY_HASH 2166136261U

static uint32_t hash_bytes(uint32_t hash, const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ (unsigned char)bytes[i]) * 16777619U;
  return hash;
}

static uint32_t hash_label(uint32_t hash, rpgl_label label) {
  return hash_bytes(hash, label.text, strlen(label.text) + 1);
}

typedef struct hashes {
  uint32_t names, numbers, texts;
} hashes;

#define NO_HASHES ((hashes){EMPTY_HASH, EMPTY_HASH, EMPTY_HASH})

static uint32_t hash_bits(uint32_t hash, uint64_t bits) {
  for (unsigned shift = 0; shift < 64; shift += 8)
    hash = hash_bytes(hash, &(char){(char)(bits >> shift)}, 1);
  return hash;
}

static void add_literal(hashes *sum, const rpgv_proto *proto, int pc) {
  rpgv_value literal;
  if (pc < 0 || !rpgv_literal_at(proto, pc, &literal))
    return;
  if (rpgv_type(literal) == LUA_TSTRING) {
    sum->texts = hash_bytes(sum->texts, literal.as.string->text, rpgv_length(literal.as.string));
  } else {
    sum->numbers =
        hash_bits(sum->numbers,
                  rpgv_type(literal) == LUA_TNUMBER ? (uint64_t)literal.as.integer : literal.tag);
  }
}

static uint16_t fold(uint32_t hash) {
  return hash == EMPTY_HASH ? 0 : (uint16_t)(hash % UINT16_MAX + 1);
}

static rpgl_digest digest_of(hashes sum) {
  return (rpgl_digest){fold(sum.names), fold(sum.numbers), fold(sum.texts), 0, 0};
}

/* ---- Labels of sites. An empty one means that the instruction is no site. ---- */

/* For an instruction that calls a function only through a metamethod. */
static const char *kind_of_operation(rpgv_instruction at) {
  if (rpgv_is_among(at.op, OP_GETTABUP, OP_GETFIELD) || at.op == OP_SELF)
    return "read of ";
  if (rpgv_is_among(at.op, OP_MMBIN, OP_LEN) && at.op != OP_NOT)
    return "operator";
  if (rpgv_is_among(at.op, OP_EQ, OP_GEI))
    return "comparison";
  if (at.op == OP_CONCAT)
    return "concatenation";
  return at.op == OP_CLOSE ? "end of block" : at.op == OP_RETURN && at.k ? "return" : "";
}

/* The sandbox counts instructions with a subtraction from its counter, and a test before a
 * call. It also guards operators. */
static bool is_of_sandbox(const rpgv_proto *proto, int pc) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  if (rpgv_is_guard_call(at))
    return true;
  const int upvalue = rpgv_is_among(at.op, OP_MMBIN, OP_MMBINK) ? pc - 2
                      : at.op == OP_LTI                         ? pc + 2
                                                                : -1;
  return rpgv_is_among(upvalue, 0, proto->code_size - 1) &&
         rpgv_decode(proto, upvalue).op == OP_GETUPVAL &&
         rpgl_is_sandbox_name(rpgl_label_of_key(proto, upvalue).text) &&
         (at.op != OP_LTI || strcmp(rpgl_label_of_key(proto, upvalue).text, "_RPG_PAY") == 0);
}

static rpgl_label label_of_operation(const rpgv_proto *proto, int pc) {
  const char *kind = is_of_sandbox(proto, pc) ? "" : kind_of_operation(rpgv_decode(proto, pc));
  const bool has_key = strcmp(kind, "read of ") == 0;
  return rpgl_join_labels(kind, has_key ? rpgl_label_of_key(proto, pc).text : "", "");
}

static rpgl_label label_of_loop(const rpgv_proto *proto, int pc, const char *word) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  const int state_size = at.op == OP_FORPREP ? 3 : 4;
  return rpgl_join_labels(word, rpgv_local_in(proto, pc, at.a)[state_size].name->text, "");
}

/* For the sites that every outline of calls has. */
static rpgl_label label_of_statement(const rpgv_proto *proto, int pc) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  rpgl_label label = {""};
  if (at.op == OP_CALL || at.op == OP_TAILCALL)
    label = rpgl_join_labels(rpgl_label_of_value(proto, 0, pc, at.a).text, "()", "");
  else if (rpgv_is_among(at.op, OP_SETTABUP, OP_SETFIELD) || at.op == OP_SETUPVAL)
    label = rpgl_join_labels(rpgl_label_of_key(proto, pc).text, " =", "");
  else if (at.op == OP_FORPREP || at.op == OP_TFORPREP || at.op == OP_TFORCALL)
    label = label_of_loop(proto, pc, at.op == OP_TFORCALL ? "next " : "for ");
  else if (rpgv_is_among(rpgv_jump_target(proto, pc), 0, pc))
    label = (rpgl_label){"end of loop"};
  return rpgl_is_sandbox_name(label.text) ? (rpgl_label){""} : label;
}

bool rpgl_can_call(rpgv_instruction at) {
  return at.op == OP_CALL || at.op == OP_TAILCALL || at.op == OP_TFORCALL ||
         rpgv_is_among(at.op, OP_SETTABUP, OP_SETFIELD) || kind_of_operation(at)[0] != '\0';
}

/* ---- Digests of sites ---- */

static void add_body(hashes *sum, const rpgv_proto *function) {
  for (int pc = 0; pc < function->code_size; pc++) {
    const rpgv_instruction at = rpgv_decode(function, pc);
    const rpgl_label label = label_of_statement(function, pc);
    sum->names = label.text[0] == '\0' ? sum->names : hash_label(sum->names, label);
    if (rpgv_is_among(at.op, OP_LOADI, OP_LOADKX))
      add_literal(sum, function, pc);
    else if (rpgv_is_among(at.op, OP_LTI, OP_GEI) && !is_of_sandbox(function, pc))
      sum->numbers = hash_bits(sum->numbers, (uint64_t)at.b);
  }
}

/* Of its arguments. */
static rpgl_digest digest_of_call(const rpgv_proto *proto, int pc) {
  hashes sum = NO_HASHES;
  for (int at = rpgv_last_write(proto, 0, pc, rpgv_decode(proto, pc).a) + 1; at < pc; at++) {
    const rpgv_instruction argument = rpgv_decode(proto, at);
    const rpgl_label name = argument.op == OP_MOVE ? rpgl_label_of_value(proto, at, at, argument.b)
                                                   : rpgl_label_of_key(proto, at);
    sum.names = name.text[0] == '?' ? sum.names : hash_label(sum.names, name);
    add_literal(&sum, proto, at);
    if (argument.op == OP_CLOSURE)
      add_body(&sum, proto->children[argument.bx]);
  }
  return digest_of(sum);
}

/* Of its own code. Texts that wait to be passed with it, such as a rule's name, say more about it
 * than its own do. */
static rpgl_digest digest_of_function(const rpgv_proto *proto, int pc) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  hashes sum = NO_HASHES;
  for (int reg = at.a - 1; reg >= 0 && !rpgv_local_in(proto, pc, reg); reg--)
    add_literal(&sum, proto, rpgv_last_write(proto, pc - CONTEXT_LENGTH, pc, reg));
  const uint32_t passed_texts = sum.texts;
  add_body(&sum, proto->children[at.bx]);
  if (passed_texts != EMPTY_HASH) {
    sum.names = hash_bits(sum.names, sum.texts);
    sum.texts = passed_texts;
  }
  return digest_of(sum);
}

/* `last` jumps back to the start of the loop, which a `for` begins one instruction before. */
static void digest_loop(rpgl_site *first, rpgl_site *last) {
  const int start = rpgv_jump_target(last->proto, last->pc);
  const int op = rpgv_decode(last->proto, last->pc).op;
  rpgl_site *site = last;
  uint32_t texts = EMPTY_HASH;
  for (; site > first && site[-1].pc >= start - (op == OP_FORLOOP || op == OP_TFORLOOP); site--)
    texts = site[-1].digest.texts == 0 ? texts : hash_bits(texts, site[-1].digest.texts);
  for (; site <= last; site++)
    site->digest.loop = site->digest.loop == 0 ? fold(texts) : site->digest.loop;
}

/* A branch is what a jump forwards passes over. An inner one begins later, and so comes first. */
static void digest_branches(const rpgv_proto *proto, rpgl_site *sites, size_t count) {
  size_t first = count;
  for (int pc = proto->code_size - 1; pc >= 0; pc--) {
    first -= first > 0 && sites[first - 1].pc > pc;
    const int target = rpgv_jump_target(proto, pc);
    uint32_t hash = EMPTY_HASH;
    size_t end = first;
    for (; end < count && sites[end].pc < target && end - first < LONGEST_BRANCH; end++)
      hash = hash_bits(hash_label(hash, sites[end].label), sites[end].digest.texts);
    for (size_t i = first; i < end; i++)
      sites[i].digest.branch = sites[i].digest.branch == 0 ? fold(hash) : sites[i].digest.branch;
  }
}

/* ---- Outlines ---- */

/* Counts the sites, and lists them too unless `sites` is null. */
static size_t list_calls(const rpgv_proto *proto, const char *operation, rpgl_site *sites) {
  size_t count = 0;
  for (int pc = 0; pc < proto->code_size; pc++) {
    rpgl_label label = label_of_statement(proto, pc);
    if (operation && strcmp(label_of_operation(proto, pc).text, operation) == 0)
      label = label_of_operation(proto, pc);
    if (label.text[0] != '\0' && sites) {
      const int op = rpgv_decode(proto, pc).op;
      const bool is_call = op == OP_CALL || op == OP_TAILCALL;
      sites[count] =
          (rpgl_site){label, is_call ? digest_of_call(proto, pc) : (rpgl_digest){0}, proto, pc};
      if (rpgv_is_among(rpgv_jump_target(proto, pc), 0, pc))
        digest_loop(sites, sites + count);
    }
    count += label.text[0] != '\0';
  }
  return count;
}

static rpgl_outline *new_outline(const rpgl_workspace *work, size_t count) {
  rpgl_outline *outline = RPGL_WORK_NEW(work, rpgl_outline, 1);
  *outline = (rpgl_outline){.sites = RPGL_WORK_NEW(work, rpgl_site, count), .count = count};
  return outline;
}

static bool is_label_of_operation(const rpgv_proto *proto, const char *label) {
  for (int pc = 0; pc < proto->code_size; pc++)
    if (strcmp(label_of_operation(proto, pc).text, label) == 0)
      return label[0] != '\0';
  return false;
}

/* Operations are many and seldom wait, so they are sites only where one of them is sought. */
rpgl_outline *rpgl_outline_of_calls(const rpgl_workspace *work, const rpgv_proto *proto,
                                    const char *label) {
  const char *operation = is_label_of_operation(proto, label) ? label : NULL;
  rpgl_outline *outline = operation ? NULL : rpgl_recall(work, &proto->code);
  if (!outline) {
    outline = new_outline(work, list_calls(proto, operation, NULL));
    list_calls(proto, operation, outline->sites);
    digest_branches(proto, outline->sites, outline->count);
  }
  if (!operation)
    rpgl_note(work, &proto->code, outline);
  return outline;
}

rpgl_point rpgl_point_of_call(const rpgl_workspace *work, const rpgv_proto *proto, int pc) {
  rpgl_point point = {rpgl_outline_of_calls(work, proto, label_of_operation(proto, pc).text), 0};
  while (rpgl_site_at(point)->pc != pc)
    point.position++;
  return point;
}

rpgl_outline *rpgl_outline_of_functions(const rpgl_workspace *work, const rpgv_proto *const *protos,
                                        size_t count) {
  size_t child_count = 0;
  for (size_t i = 0; i < count; i++)
    child_count += (size_t)protos[i]->child_count;
  rpgl_outline *outline = new_outline(work, child_count);
  rpgl_site *site = outline->sites;
  for (size_t i = 0; i < count; i++) {
    for (int pc = 0; pc < protos[i]->code_size; pc++) {
      if (rpgv_decode(protos[i], pc).op == OP_CLOSURE) {
        *site++ = (rpgl_site){rpgl_label_of_function(protos[i], pc),
                              digest_of_function(protos[i], pc), protos[i], pc};
      }
    }
  }
  return outline;
}

/* ---- Aligning ---- */

/* A label counts for more than names, numbers, the loop and the branch together, which often recur
 * by chance. A text seldom does, so a pair with the same texts counts as two that differ only in
 * their texts.
 */
static uint64_t score_of_pair(const rpgl_site *old, const rpgl_site *today) {
  enum { LABEL = 5, TEXTS = LABEL + 4 };
  if (strcmp(old->label.text, today->label.text) != 0)
    return 0;
  const rpgl_digest a = old->digest;
  const rpgl_digest b = today->digest;
  return LABEL + (a.names == b.names) + (a.numbers == b.numbers) + (a.loop == b.loop) +
         (a.branch == b.branch) +
         (a.texts != b.texts ? 0
          : a.texts != 0     ? TEXTS
                             : 1);
}

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* Item n is the best score of the old sites before the point against the first n of today's; or,
 * from the end, of those after the point against the last n. */
static const uint64_t *best_scores(const rpgl_workspace *work, rpgl_point point,
                                   const rpgl_outline *today, bool from_end) {
  const rpgl_outline *old = point.outline;
  uint64_t *scores = RPGL_WORK_NEW(work, uint64_t, today->count + 1);
  for (size_t i = 0; i < (from_end ? old->count - 1 - point.position : point.position); i++) {
    const rpgl_site *site = &old->sites[from_end ? old->count - 1 - i : i];
    uint64_t without_either = 0;
    for (size_t n = 1; n <= today->count; n++) {
      const uint64_t paired =
          without_either + score_of_pair(site, &today->sites[from_end ? today->count - n : n - 1]);
      without_either = scores[n];
      scores[n] = larger(paired, larger(scores[n], scores[n - 1]));
    }
  }
  return scores;
}

static bool are_alike(const rpgl_outline *a, const rpgl_outline *b) {
  bool alike = a->count == b->count;
  for (size_t i = 0; alike && i < a->count; i++) {
    alike = strcmp(a->sites[i].label.text, b->sites[i].label.text) == 0 &&
            memcmp(&a->sites[i].digest, &b->sites[i].digest, sizeof(rpgl_digest)) == 0;
  }
  return alike;
}

const rpgl_site *rpgl_find_point(const rpgl_workspace *work, rpgl_point point,
                                 const rpgl_outline *today) {
  if (are_alike(point.outline, today))
    return &today->sites[point.position];
  const uint64_t *before = best_scores(work, point, today, false);
  const uint64_t *after = best_scores(work, point, today, true);
  uint64_t best = 0; /* at first, of the alignments that leave the point out */
  for (size_t n = 0; n <= today->count; n++)
    best = larger(best, before[n] + after[today->count - n]);
  const rpgl_site *found = NULL;
  for (size_t n = 0; n < today->count; n++) {
    const uint64_t pair = score_of_pair(rpgl_site_at(point), &today->sites[n]);
    const uint64_t score = before[n] + pair + after[today->count - 1 - n];
    if (pair > 0 && score >= best) {
      found = score > best ? &today->sites[n] : NULL;
      best = score;
    }
  }
  return found;
}
