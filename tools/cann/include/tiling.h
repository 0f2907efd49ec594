/* The C ABI of a library of Rust tilings. Valid as C11 and as C++11.
 *
 * Look an operator up in the catalog, prepare a node once for its platform and attrs, then tile the
 * node for each set of shapes. No function keeps a pointer that it was given, and none unwinds.
 *
 * The version is part of each function's name: a host built for another version fails to link.
 */
#ifndef TILING_H
#define TILING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TILING_ABI_VERSION 1
#define TILING_MAX_WORKSPACES 16

/* Filled by a function that fails, if not null. The texts are UTF-8, cut short where they do not
 * fit. */
typedef struct tiling_error {
  char culprits[2][64]; /* Names of inputs, outputs or attrs, or "platform". Empty when unused. */
  char message[896];
} tiling_error;

/* The catalog. Everything in it lives as long as the library. */

enum { TILING_REQUIRED, TILING_OPTIONAL, TILING_DYNAMIC };

typedef struct tiling_slot_info {
  const char *name;
  uint32_t arity;   /* TILING_REQUIRED, TILING_OPTIONAL or TILING_DYNAMIC. */
  bool needs_value; /* The operator reads this input's elements. */
} tiling_slot_info;

enum {
  TILING_INT,   /* int64_t. A dtype is passed as its ge::DataType. */
  TILING_FLOAT, /* float. */
  TILING_BOOL,  /* One byte. */
  TILING_STR    /* UTF-8. */
};

typedef struct tiling_attr_info {
  const char *name;
  uint32_t type;  /* TILING_INT, TILING_FLOAT, TILING_BOOL or TILING_STR. */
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
const tiling_catalog *tiling_v1_catalog(tiling_error *error);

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
bool tiling_v1_platform(const char *soc, tiling_platform *platform, tiling_error *error);

/* `data` points to `count` things: one number, the bytes of a string, the numbers of a list, or the
 * tiling_attr of each string or inner list. Numbers need no alignment. An attr whose `data` is null
 * takes its default. */
typedef struct tiling_attr {
  const void *data;
  size_t count;
} tiling_attr;

typedef struct tiling_setup {
  const tiling_platform *platform;
  const tiling_attr
      *attrs; /* In the catalog's order. Those past `attr_count` take their defaults. */
  size_t attr_count;
  const char *compile_json; /* May be null. */
  bool deterministic;
  uint8_t deterministic_level;
} tiling_setup;

/* A node keeps nothing between calls, so threads may share it. */
typedef struct tiling_node tiling_node;

/* Null on failure. */
tiling_node *tiling_v1_prepare(const char *op, const tiling_setup *setup, tiling_error *error);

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
  const void
      *value; /* The elements in host memory, if the slot needs them. No alignment is needed. */
  size_t value_size; /* In bytes. It may be more than the shape needs. */
} tiling_tensor;

/* The tensors that are present, by rising slot. An output that is left out is inferred. */
typedef struct tiling_call {
  const tiling_tensor *inputs;
  size_t input_count;
  const tiling_tensor *outputs;
  size_t output_count;
  void *data; /* Receives the tiling data. */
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

/* After a failure, even a panic of the operator, the node can be used again. */
bool tiling_v1_tile(const tiling_node *node, const tiling_call *call, tiling_plan *plan,
                    tiling_error *error);

#ifdef __cplusplus
}
#endif

#endif
