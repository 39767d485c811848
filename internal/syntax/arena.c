// The parser's memory. A parse makes millions of small allocations that all die
// together, so they come from free lists by size and are dropped in one step.
#include "arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { GRAIN = 16, SMALL = 512, CLASSES = SMALL / GRAIN + 64 };

// A parse that needs more than limit ends its worker. Pages past KEPT go back to
// the system after each parse.
static const size_t KEPT = (size_t)4 << 20;
static size_t limit = (size_t)1 << 30;

// Each block follows a word that holds its size, and starts on a multiple of GRAIN.
static char *base;
static size_t used;
static void *unused[CLASSES];

// size_class rounds up *size, which includes the word, and names its free list.
static unsigned size_class(size_t *size) {
  if (*size <= SMALL) {
    *size = (*size + GRAIN - 1) / GRAIN * GRAIN;
    return *size / GRAIN;
  }
  unsigned bits = 64 - __builtin_clzll(*size - 1);
  *size = (size_t)1 << bits;
  return SMALL / GRAIN + bits;
}

static size_t *header(void *block) { return (size_t *)block - 1; }

void *arena_malloc(size_t size) {
  if (size > limit) abort();
  size += sizeof(size_t);
  void **list = &unused[size_class(&size)], *block = *list;
  if (block) {
    *list = *(void **)block;
    return block;
  }
  if (used + size + GRAIN > limit) abort();
  block = base + used + GRAIN;
  used += size;
  *header(block) = size;
  return block;
}

void arena_free(void *block) {
  if (!block) return;
  void **list = &unused[size_class(header(block))];
  *(void **)block = *list;
  *list = block;
}

void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

void *arena_realloc(void *block, size_t size) {
  size_t had = block ? *header(block) - sizeof(size_t) : 0;
  if (block && size <= had) return block;
  void *larger = arena_malloc(size);
  if (block) memcpy(larger, block, had);
  arena_free(block);
  return larger;
}

static char *map(char *at, size_t length) {
  int flags = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE | (at ? MAP_FIXED : 0);
  return mmap(at, length, PROT_READ | PROT_WRITE, flags, -1, 0);
}

void arena_reset(void) {
  // A system that does not overcommit may grant only less.
  while (!base && (base = map(NULL, limit)) == MAP_FAILED) {
    base = NULL;
    if ((limit /= 2) <= KEPT) abort();
  }
  if (used > KEPT && map(base + KEPT, limit - KEPT) == MAP_FAILED) abort();
  used = 0;
  memset(unused, 0, sizeof unused);
}
