/* The C ABI of a library of Rust tilings. Valid as C11 and as C++11.
 *
 * Look an operator up in the catalog, prepare a node once for its platform and attrs, then tile the
 * node for each set of shapes. No function keeps a pointer that it was given, and none unwinds.
 *
 * A later revision may add functions, constants, and members at the end of any struct but
 * tiling_error. It changes nothing else. A function with a `revision` takes TILING_ABI_REVISION,
 * and the library then reads and writes every struct as that revision declares it, so a compiled
 * host keeps working. Zero the structs that you fill: zero in an added member changes nothing.
 */
#ifndef TILING_C_ABI_H
#define TILING_C_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TILING_ABI_REVISION 1
#define TILING_MAX_WORKSPACES 16

/* The newest revision that the library knows. It serves earlier ones, and refuses later ones. */
uint32_t tiling_v1_revision(void);

/* Whose fault a failure is. Be ready for kinds that are not listed here. */
enum {
  TILING_ERROR_REFUSED = 1, /* The call is wrong, or beyond what the kernel can do. */
  TILING_ERROR_BUG = 2      /* The library is wrong: an operator panicked, for example. */
};

/* Filled by a function that fails, if not null. The texts are UTF-8, cut short where they do not
 * fit. */
typedef struct tiling_error {
  uint32_t kind;        /* A TILING_ERROR_ constant. */
  char culprits[2][64]; /* Such as an input's or attr's name, or "platform". Empty when unused. */
  char message[892];
} tiling_error;

/* The catalog. Everything in it lives as long as the library. */

enum { TILING_ARITY_REQUIRED = 0, TILING_ARITY_OPTIONAL = 1, TILING_ARITY_DYNAMIC = 2 };

typedef struct tiling_slot_info {
  const char *name;
  uint32_t arity;   /* A TILING_ARITY_ constant. */
  bool needs_value; /* The operator reads this input's elements. */
} tiling_slot_info;

enum {
  TILING_ATTR_INT = 0,   /* int64_t. A dtype is passed as its ge::DataType. */
  TILING_ATTR_FLOAT = 1, /* float. */
  TILING_ATTR_BOOL = 2,  /* One byte. */
  TILING_ATTR_STR = 3    /* UTF-8. */
};

typedef struct tiling_attr_info {
  const char *name;
  uint32_t type;  /* A TILING_ATTR_ constant. */
  uint32_t depth; /* 0 for one value, 1 for a list, 2 for a list of lists. */
} tiling_attr_info;

typedef struct tiling_operator {
  const char *name;
  const tiling_slot_info *inputs;
  size_t input_count;
  const tiling_slot_info *outputs;
  size_t output_count;
  const tiling_attr_info *attrs;
  size_t attr_count;
  size_t max_data_size;      /* A capacity that is enough for any of its plans. */
  const char *class_warning; /* If not null, why its structs are missing from the classes. */
} tiling_operator;

/* A member of a struct. Members follow one another with no gap: padding is a uint8_t array. */
typedef struct tiling_field {
  const char *name;
  const char *type; /* A C type such as "uint32_t", or the name of a struct. */
  size_t size;      /* Of the whole member, in bytes. */
  size_t length;    /* The number of elements of an array. */
  bool is_array, is_struct;
} tiling_field;

/* A tiling struct, as CANN's kernel compiler wants it. */
typedef struct tiling_class {
  const char *lookup_name; /* "<Op>", "<Op>_<key>", or "<Struct>Op" for a nested struct. */
  const char *name;
  const tiling_field *fields;
  size_t field_count;
} tiling_class;

typedef struct tiling_catalog {
  const tiling_operator *operators; /* Sorted by name. */
  size_t operator_count;
  const tiling_class *classes;
  size_t class_count;
} tiling_catalog;

/* Null if the library has no operator, or one that is registered twice. */
const tiling_catalog *tiling_v1_catalog(uint32_t revision, tiling_error *error);

/* Preparing a node. */

/* The values that a tiling sees. Sizes are in bytes. */
typedef struct tiling_platform {
  char soc[64];     /* "Ascend910B3" */
  char family[64];  /* "Ascend910B" */
  int64_t npu_arch; /* 2201 */
  int64_t aic_cores, aiv_cores;
  int64_t ub_size, l1_size, l0a_size, l0b_size, l0c_size, l2_size;
  int64_t ub_block_size;
  int64_t vreg_size; /* 0 if the SoC has no vector registers. */
  int64_t lib_workspace;
  int64_t padding_size;
} tiling_platform;

/* Fills `platform` with the values of a built-in SoC, which the host may then change. */
bool tiling_v1_platform(uint32_t revision, const char *soc, tiling_platform *platform,
                        tiling_error *error);

/* `data` points to `count` things: one number, the bytes of a string, the numbers of a list, or the
 * tiling_attr of each string or inner list. Numbers need no alignment. An attr whose `data` is null
 * takes its default. */
typedef struct tiling_attr {
  const void *data;
  size_t count;
} tiling_attr;

typedef struct tiling_setup {
  const tiling_platform *platform;
  /* In the catalog's order. Those past `attr_count` take their defaults. */
  const tiling_attr *attrs;
  size_t attr_count;
  const char *compile_json; /* May be null. */
  bool deterministic;
  uint8_t deterministic_level;
} tiling_setup;

/* A node keeps nothing between calls, so threads may share it. */
typedef struct tiling_node tiling_node;

/* Null on failure. The node's calls and plans are of the same revision. */
tiling_node *tiling_v1_prepare(uint32_t revision, const char *op, const tiling_setup *setup,
                               tiling_error *error);

/* Parses the compile info as tiling_v1_prepare would, for a host that has it before the attrs. The
 * setup's attrs are ignored, and a platform that is out of range is left to that function. */
bool tiling_v1_check_compile_info(uint32_t revision, const char *op, const tiling_setup *setup,
                                  tiling_error *error);

/* `node` may be null. */
void tiling_v1_release(tiling_node *node);

/* Tiling. */

typedef struct tiling_tensor {
  uint32_t slot;                  /* The position of its input or output in the catalog. */
  int32_t dtype;                  /* A ge::DataType. */
  uint32_t format, origin_format; /* Each a ge::Format. */
  const int64_t *dims;            /* The storage shape. */
  size_t rank;
  const int64_t *origin_dims; /* Null if the origin shape is the same. */
  size_t origin_rank;
  /* The elements in host memory, if the slot needs them. No alignment is needed. */
  const void *value;
  size_t value_size; /* In bytes. It may be more than the shape needs. */
} tiling_tensor;

/* The tensors that are present, by rising slot. An output that is left out is inferred. */
typedef struct tiling_call {
  const tiling_tensor *inputs;
  size_t input_count;
  const tiling_tensor *outputs;
  size_t output_count;
  void *data; /* Receives the tiling data. It overlaps nothing else that the call points to. */
  size_t capacity;
} tiling_call;

typedef struct tiling_plan {
  uint64_t key;
  size_t data_size;
  size_t workspace_count;
  uint64_t workspaces[TILING_MAX_WORKSPACES]; /* Not rounded. */
  uint32_t block_dim;
  uint32_t schedule_mode, local_memory_size, aicpu_block_dim; /* 0 unless the operator chose. */
  uint32_t simt_block_dim[3], simt_grid_dim[3];
  int32_t tiling_cond;
  bool need_atomic;
  /* Whether the operator chose these. If it did not, the host's own default applies. */
  bool has_need_atomic, has_tiling_cond, has_simt_block_dim, has_simt_grid_dim;
} tiling_plan;

/* After a failure, even a panic of the operator, the node can be used again. The data and the plan
 * are then unspecified. */
bool tiling_v1_tile(const tiling_node *node, const tiling_call *call, tiling_plan *plan,
                    tiling_error *error);

#ifdef __cplusplus
}
#endif

#endif
