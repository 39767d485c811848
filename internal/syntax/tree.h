#include <stdbool.h>
#include <stdint.h>

// One node of a tree laid out in preorder. Mirrors node in tree.go.
typedef struct {
  uint32_t start, end;
  int32_t parent, next;
  uint16_t symbol, field;
  bool named, extra;
} FlatNode;

typedef struct {
  FlatNode *nodes; // valid until the next parse
  uint32_t count;
  bool broken;
} FlatTree;

FlatTree flat_parse(const void *language, const char *text, uint32_t length);
uint16_t flat_symbol(const void *language, const char *name, uint32_t length, bool named);
uint16_t flat_field(const void *language, const char *name, uint32_t length);
