#include <stddef.h>

void *arena_malloc(size_t size);
void *arena_calloc(size_t count, size_t size);
void *arena_realloc(void *block, size_t size);
void arena_free(void *block);

// arena_reset frees every block. It must be called once before the first.
void arena_reset(void);
