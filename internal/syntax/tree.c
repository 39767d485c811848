// Parses a text and copies its tree into one array, so that Go crosses into C
// once per file and not once per node.
#include "tree.h"

#include <stdlib.h>

#include "arena.h"

// The runtime is linked in by go-tree-sitter, whose headers a dependant cannot
// include. These declarations follow its api.h.
typedef struct {
  uint32_t context[4];
  const void *id, *tree;
} TSNode;
typedef struct {
  const void *tree, *id;
  uint32_t context[3];
} TSTreeCursor;

void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint16_t ts_language_symbol_for_name(const void *, const char *, uint32_t, bool);
uint16_t ts_language_field_id_for_name(const void *, const char *, uint32_t);

static FlatNode *nodes;
static uint32_t capacity;

static void reserve(uint32_t count) {
  if (count <= capacity) return;
  capacity = count + count / 4;
  nodes = realloc(nodes, capacity * sizeof(FlatNode));
  if (!nodes) abort();
}

static uint32_t flatten(TSNode root) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t count = 0;
  int32_t parent = -1;
  reserve(ts_node_descendant_count(root));
  for (;;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    reserve(count + 1);
    nodes[count] = (FlatNode){
        .start = ts_node_start_byte(node),
        .end = ts_node_end_byte(node),
        .parent = parent,
        .next = (int32_t)count + 1,
        .symbol = ts_node_symbol(node),
        .field = ts_tree_cursor_current_field_id(&cursor),
        .named = ts_node_is_named(node),
        .extra = ts_node_is_extra(node),
    };
    count++;
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      parent = (int32_t)count - 1;
      continue;
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (parent < 0 || !ts_tree_cursor_goto_parent(&cursor)) {
        ts_tree_cursor_delete(&cursor);
        return count;
      }
      nodes[parent].next = (int32_t)count;
      parent = nodes[parent].parent;
    }
  }
}

FlatTree flat_parse(const void *language, const char *text, uint32_t length) {
  ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free);
  arena_reset();
  void *parser = ts_parser_new();
  if (!ts_parser_set_language(parser, language)) abort();
  void *tree = ts_parser_parse_string(parser, NULL, text, length);
  if (!tree) abort();
  TSNode root = ts_tree_root_node(tree);
  uint32_t count = flatten(root);
  FlatTree flat = {nodes, count, ts_node_has_error(root)};
  ts_parser_delete(parser); // a language's scanner has memory outside the arena
  arena_reset();
  return flat;
}

uint16_t flat_symbol(const void *language, const char *name, uint32_t length, bool named) {
  return ts_language_symbol_for_name(language, name, length, named);
}

uint16_t flat_field(const void *language, const char *name, uint32_t length) {
  return ts_language_field_id_for_name(language, name, length);
}
