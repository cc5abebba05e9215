/* The cache: immutable, counted entries in a hash table, and in a list by their last use. */
#include "scripts/cache.h"

#include "older_defs.h"
#include "platform.h"
#include "rpg/internal/script.h"

#include <stdatomic.h>
#include <string.h>
#include <xxhash.h>

#define DEFAULT_CAPACITY ((size_t)64 << 20)

enum { BUCKETS = 1024, CHUNK_SIZE = 4 << 10 };

/* ---- Entries ---- */

typedef struct chunk {
  struct chunk *older;
  max_align_t bytes[];
} chunk;

/* All that a result depends on. Under another memory limit there might have been none. */
typedef struct key {
  uint64_t hash;
  rpg_derivation derivation; /* its context does not count */
  uint64_t memory_limit;
} key;

struct rpg_cache_entry {
  atomic_size_t references;
  key key;
  const void *result;

  rpg_allocator allocator; /* the cache's, since the entry may outlive its world */
  chunk *chunks;
  char *room; /* what is left of the latest chunk for small blocks */
  size_t room_size;
  size_t bytes; /* of all chunks */

  /* These are the cache's, under its lock. */
  rpg_cache_entry *next_in_bucket;
  rpg_cache_entry *newer, *older;
};

static key key_of(const rpg_derivation *derivation, const rpg_limits *limits) {
  const uint64_t seed = XXH3_64bits(derivation->options.data, derivation->options.size);
  return (key){XXH3_64bits_withSeed(derivation->input.data, derivation->input.size, seed),
               *derivation, limits->memory};
}

static bool are_same_bytes(rpg_bytes a, rpg_bytes b) {
  return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static bool are_same_keys(const key *a, const key *b) {
  return a->hash == b->hash && a->derivation.derive == b->derivation.derive &&
         a->memory_limit == b->memory_limit &&
         are_same_bytes(a->derivation.options, b->derivation.options) &&
         are_same_bytes(a->derivation.input, b->derivation.input);
}

static char *add_chunk(rpg_cache_entry *entry, size_t size) {
  chunk *added = rpg_host_alloc(&entry->allocator, 1, sizeof *added + size);
  if (!added)
    return NULL;
  added->older = entry->chunks;
  entry->chunks = added;
  entry->bytes += size;
  return (char *)added->bytes;
}

static void *allocate(void *context, size_t size) {
  const size_t alignment = _Alignof(max_align_t);
  rpg_cache_entry *entry = context;
  if (size > SIZE_MAX / 2 || (uint64_t)entry->bytes + size > entry->key.memory_limit)
    return NULL;
  if (size > CHUNK_SIZE / 4)
    return add_chunk(entry, size);
  size = (size + alignment - 1) / alignment * alignment;
  if (size >= entry->room_size) {
    char *room = add_chunk(entry, CHUNK_SIZE);
    if (!room)
      return NULL;
    entry->room = room;
    entry->room_size = CHUNK_SIZE;
  }
  entry->room += size;
  entry->room_size -= size;
  return entry->room - size;
}

/* Until then, the key points at the caller's bytes. */
static bool copy_key(rpg_cache_entry *entry) {
  rpg_derivation *own = &entry->key.derivation;
  char *copy = add_chunk(entry, own->options.size + own->input.size);
  if (!copy)
    return false;
  own->options.data = memcpy(copy, own->options.data, own->options.size);
  own->input.data = memcpy(copy + own->options.size, own->input.data, own->input.size);
  own->context = NULL;
  return true;
}

void rpg_cache_entry_release(rpg_cache_entry **held) {
  rpg_cache_entry *entry = *held;
  *held = NULL;
  if (!entry || atomic_fetch_sub(&entry->references, 1) > 1)
    return;
  while (entry->chunks) {
    chunk *newest = entry->chunks;
    entry->chunks = newest->older;
    rpg_host_free(newest);
  }
  rpg_host_free(entry);
}

/* ---- The table and the list. The caller holds the lock. ---- */

struct rpg_cache {
  atomic_size_t references;
  size_t capacity;
  rpg_allocator allocator;
  rpg_mutex *lock; /* of all that follows */
  rpg_lua_facts facts;
  rpg_cache_use use;
  rpg_cache_entry *newest, *oldest;
  rpg_cache_entry *buckets[BUCKETS];
};

/* The link that leads to the entry with this key, or else the null at the end of its bucket. */
static rpg_cache_entry **link_to(rpg_cache *cache, const key *sought) {
  rpg_cache_entry **link = &cache->buckets[sought->hash % BUCKETS];
  while (*link && &(*link)->key != sought && !are_same_keys(&(*link)->key, sought))
    link = &(*link)->next_in_bucket;
  return link;
}

static void list_as_newest(rpg_cache *cache, rpg_cache_entry *entry) {
  entry->newer = NULL;
  entry->older = cache->newest;
  *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
  cache->newest = entry;
}

static void unlist(rpg_cache *cache, const rpg_cache_entry *entry) {
  *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
  *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
}

static void evict_oldest(rpg_cache *cache) {
  rpg_cache_entry *entry = cache->oldest;
  *link_to(cache, &entry->key) = entry->next_in_bucket;
  unlist(cache, entry);
  cache->use.entries--;
  cache->use.bytes -= entry->bytes;
  rpg_cache_entry_release(&entry);
}

/* ---- Finding and adding ---- */

static rpg_cache_entry *find(rpg_cache *cache, const key *sought) {
  rpg_platform_lock(cache->lock);
  rpg_cache_entry *entry = *link_to(cache, sought);
  if (entry) {
    atomic_fetch_add(&entry->references, 1);
    unlist(cache, entry);
    list_as_newest(cache, entry);
  }
  ++*(entry ? &cache->use.hits : &cache->use.misses);
  rpg_platform_unlock(cache->lock);
  return entry;
}

/* Threads that miss together each make the entry, so that none waits. The first one's stays. */
static void offer(rpg_cache *cache, rpg_cache_entry *entry) {
  if (!copy_key(entry) || entry->bytes > cache->capacity)
    return;
  rpg_platform_lock(cache->lock);
  rpg_cache_entry **link = link_to(cache, &entry->key);
  if (!*link) {
    atomic_fetch_add(&entry->references, 1);
    *link = entry;
    list_as_newest(cache, entry);
    cache->use.entries++;
    cache->use.bytes += entry->bytes;
  }
  while (cache->use.bytes > cache->capacity)
    evict_oldest(cache);
  rpg_platform_unlock(cache->lock);
}

const void *rpg_cache_derive(rpg_cache *cache, const rpg_derivation *derivation,
                             const rpg_world_def *world, rpg_cache_entry **held) {
  const key sought = key_of(derivation, &world->limits);
  *held = cache ? find(cache, &sought) : NULL;
  if (*held)
    return (*held)->result;
  const rpg_allocator *allocator = cache ? &cache->allocator : &world->allocator;
  rpg_cache_entry *entry = *held = rpg_host_alloc(allocator, 1, sizeof *entry);
  if (!entry)
    return NULL;
  atomic_init(&entry->references, 1);
  entry->key = sought;
  entry->allocator = *allocator;
  entry->result = derivation->derive(derivation, (rpg_result_memory){allocate, entry});
  if (cache && entry->result)
    offer(cache, entry);
  return entry->result;
}

bool rpg_cache_probe_lua(rpg_cache *cache, const rpg_allocator *allocator, rpg_lua_facts *facts) {
  if (!cache)
    return rpg_probe_lua(allocator, facts);
  rpg_platform_lock(cache->lock);
  const bool has_facts = cache->facts.is_known || rpg_probe_lua(allocator, &cache->facts);
  cache->facts.is_known &= has_facts;
  *facts = cache->facts;
  rpg_platform_unlock(cache->lock);
  return has_facts;
}

/* ---- The cache itself ---- */

rpg_cache_def rpg_default_cache_def(void) {
  return (rpg_cache_def){.size = sizeof(rpg_cache_def), .capacity = DEFAULT_CAPACITY};
}

rpg_status rpg_cache_create(const rpg_cache_def *def, rpg_cache **cache) {
  if (!cache)
    return rpg_fail_creation(RPG_ERROR_ARGUMENT, "the pointer for its cache is null");
  *cache = NULL;
  rpg_cache_def room = rpg_default_cache_def();
  def = def ? rpg_current_cache_def(def, &room) : &room;
  if (!def)
    return rpg_fail_creation(RPG_ERROR_ARGUMENT,
                             "its cache's def must start from rpg_default_cache_def");
  rpg_cache *created = rpg_host_alloc(&def->allocator, 1, sizeof *created);
  rpg_mutex *lock = created ? rpg_platform_create_mutex(&def->allocator) : NULL;
  if (!lock) {
    rpg_host_free(created);
    return rpg_fail_creation(RPG_ERROR_LIMIT, "there is not enough memory for its cache");
  }
  atomic_init(&created->references, 1);
  created->capacity = def->capacity;
  created->allocator = def->allocator;
  created->lock = lock;
  *cache = created;
  return RPG_OK;
}

rpg_cache *rpg_cache_retain(rpg_cache *cache) {
  if (cache)
    atomic_fetch_add(&cache->references, 1);
  return cache;
}

void rpg_cache_release(rpg_cache *cache) {
  if (!cache || atomic_fetch_sub(&cache->references, 1) > 1)
    return;
  while (cache->oldest)
    evict_oldest(cache);
  rpg_platform_destroy_mutex(cache->lock);
  rpg_host_free(cache);
}

rpg_cache_use rpg_cache_usage(rpg_cache *cache) {
  if (!cache)
    return (rpg_cache_use){0};
  rpg_platform_lock(cache->lock);
  const rpg_cache_use use = cache->use;
  rpg_platform_unlock(cache->lock);
  return use;
}
