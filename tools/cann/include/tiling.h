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

#define TILING_ABI_REVISION 2
#define TILING_MAX_WORKSPACES 16
#define TILING_MAX_RANK 25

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

/* The codes of ge::DataType and ge::Format, for a host without CANN's headers. */

enum {
  TILING_DTYPE_FLOAT32 = 0,
  TILING_DTYPE_FLOAT16 = 1,
  TILING_DTYPE_INT8 = 2,
  TILING_DTYPE_INT32 = 3,
  TILING_DTYPE_UINT8 = 4,
  TILING_DTYPE_INT16 = 6,
  TILING_DTYPE_UINT16 = 7,
  TILING_DTYPE_UINT32 = 8,
  TILING_DTYPE_INT64 = 9,
  TILING_DTYPE_UINT64 = 10,
  TILING_DTYPE_DOUBLE = 11,
  TILING_DTYPE_BOOL = 12,
  TILING_DTYPE_STRING = 13,
  TILING_DTYPE_DUAL_SUB_INT8 = 14,
  TILING_DTYPE_DUAL_SUB_UINT8 = 15,
  TILING_DTYPE_COMPLEX64 = 16,
  TILING_DTYPE_COMPLEX128 = 17,
  TILING_DTYPE_QINT8 = 18,
  TILING_DTYPE_QINT16 = 19,
  TILING_DTYPE_QINT32 = 20,
  TILING_DTYPE_QUINT8 = 21,
  TILING_DTYPE_QUINT16 = 22,
  TILING_DTYPE_RESOURCE = 23,
  TILING_DTYPE_STRING_REF = 24,
  TILING_DTYPE_DUAL = 25,
  TILING_DTYPE_VARIANT = 26,
  TILING_DTYPE_BFLOAT16 = 27,
  TILING_DTYPE_UNDEFINED = 28,
  TILING_DTYPE_INT4 = 29,
  TILING_DTYPE_UINT1 = 30,
  TILING_DTYPE_INT2 = 31,
  TILING_DTYPE_UINT2 = 32,
  TILING_DTYPE_COMPLEX32 = 33,
  TILING_DTYPE_HIFLOAT8 = 34,
  TILING_DTYPE_FLOAT8_E5M2 = 35,
  TILING_DTYPE_FLOAT8_E4M3FN = 36,
  TILING_DTYPE_FLOAT8_E8M0 = 37,
  TILING_DTYPE_FLOAT6_E3M2 = 38,
  TILING_DTYPE_FLOAT6_E2M3 = 39,
  TILING_DTYPE_FLOAT4_E2M1 = 40,
  TILING_DTYPE_FLOAT4_E1M2 = 41,
  TILING_DTYPE_HIFLOAT4 = 42
};

enum {
  TILING_FORMAT_NCHW = 0,
  TILING_FORMAT_NHWC = 1,
  TILING_FORMAT_ND = 2,
  TILING_FORMAT_NC1HWC0 = 3,
  TILING_FORMAT_FRACTAL_Z = 4,
  TILING_FORMAT_NC1C0HWPAD = 5,
  TILING_FORMAT_NHWC1C0 = 6,
  TILING_FORMAT_FSR_NCHW = 7,
  TILING_FORMAT_FRACTAL_DECONV = 8,
  TILING_FORMAT_C1HWNC0 = 9,
  TILING_FORMAT_FRACTAL_DECONV_TRANSPOSE = 10,
  TILING_FORMAT_FRACTAL_DECONV_SP_STRIDE_TRANS = 11,
  TILING_FORMAT_NC1HWC0_C04 = 12,
  TILING_FORMAT_FRACTAL_Z_C04 = 13,
  TILING_FORMAT_CHWN = 14,
  TILING_FORMAT_FRACTAL_DECONV_SP_STRIDE8_TRANS = 15,
  TILING_FORMAT_HWCN = 16,
  TILING_FORMAT_NC1KHKWHWC0 = 17,
  TILING_FORMAT_BN_WEIGHT = 18,
  TILING_FORMAT_FILTER_HWCK = 19,
  TILING_FORMAT_HASHTABLE_LOOKUP_LOOKUPS = 20,
  TILING_FORMAT_HASHTABLE_LOOKUP_KEYS = 21,
  TILING_FORMAT_HASHTABLE_LOOKUP_VALUE = 22,
  TILING_FORMAT_HASHTABLE_LOOKUP_OUTPUT = 23,
  TILING_FORMAT_HASHTABLE_LOOKUP_HITS = 24,
  TILING_FORMAT_C1HWNCOC0 = 25,
  TILING_FORMAT_MD = 26,
  TILING_FORMAT_NDHWC = 27,
  TILING_FORMAT_FRACTAL_ZZ = 28,
  TILING_FORMAT_FRACTAL_NZ = 29,
  TILING_FORMAT_NCDHW = 30,
  TILING_FORMAT_DHWCN = 31,
  TILING_FORMAT_NDC1HWC0 = 32,
  TILING_FORMAT_FRACTAL_Z_3D = 33,
  TILING_FORMAT_CN = 34,
  TILING_FORMAT_NC = 35,
  TILING_FORMAT_DHWNC = 36,
  TILING_FORMAT_FRACTAL_Z_3D_TRANSPOSE = 37,
  TILING_FORMAT_FRACTAL_ZN_LSTM = 38,
  TILING_FORMAT_FRACTAL_Z_G = 39,
  TILING_FORMAT_RESERVED = 40,
  TILING_FORMAT_ALL = 41,
  TILING_FORMAT_NULL = 42,
  TILING_FORMAT_ND_RNN_BIAS = 43,
  TILING_FORMAT_FRACTAL_ZN_RNN = 44,
  TILING_FORMAT_NYUV = 45,
  TILING_FORMAT_NYUV_A = 46,
  TILING_FORMAT_NCL = 47,
  TILING_FORMAT_FRACTAL_Z_WINO = 48,
  TILING_FORMAT_C1HWC0 = 49,
  TILING_FORMAT_FRACTAL_NZ_C0_16 = 50,
  TILING_FORMAT_FRACTAL_NZ_C0_32 = 51,
  TILING_FORMAT_FRACTAL_NZ_C0_2 = 52,
  TILING_FORMAT_FRACTAL_NZ_C0_4 = 53,
  TILING_FORMAT_FRACTAL_NZ_C0_8 = 54
};

/* The catalog. Everything in it lives as long as the library. */

enum { TILING_ARITY_REQUIRED = 0, TILING_ARITY_OPTIONAL = 1, TILING_ARITY_DYNAMIC = 2 };

typedef struct tiling_slot_info {
  const char *name;
  uint32_t arity;   /* A TILING_ARITY_ constant. */
  bool needs_value; /* The operator reads this input's elements. */
  bool takes_views; /* From revision 2. Any other slot refuses a tensor that is not contiguous. */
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
  /* From revision 2. */
  bool uses_cube_cores;    /* If false, the platform's aic_cores changes nothing. */
  bool reads_compile_info; /* If false, the setup's compile_json changes nothing. */
  bool infers_shapes;      /* Every output has a rule for its shape. */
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

/* The same for some SoC of a family, such as "Ascend910B". From revision 2. */
bool tiling_v1_family_platform(uint32_t revision, const char *family, tiling_platform *platform,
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
  int32_t dtype;                  /* A TILING_DTYPE_ constant. */
  uint32_t format, origin_format; /* Each a TILING_FORMAT_ constant, or any ge::Format. */
  const int64_t *dims;            /* The storage shape. */
  size_t rank;
  const int64_t *origin_dims; /* Null if the origin shape is the same. */
  size_t origin_rank;
  /* The elements in host memory, if the slot needs them. No alignment is needed. */
  const void *value;
  size_t value_size; /* In bytes. It may be more than the shape needs. */
  /* From revision 2. For a view, the elements from one index to the next along each axis of the
   * origin shape, and where it starts in its storage. Otherwise null. */
  const int64_t *strides;
  size_t stride_count;
  int64_t offset;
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
  size_t data_size; /* 0 if the kernel reads no data. */
  size_t workspace_count;
  uint64_t workspaces[TILING_MAX_WORKSPACES]; /* Not rounded. */
  uint32_t block_dim;
  uint32_t schedule_mode, local_memory_size, aicpu_block_dim; /* 0 unless the operator chose. */
  uint32_t simt_block_dim[3], simt_grid_dim[3];
  int32_t tiling_cond;
  bool need_atomic;
  /* Whether the operator chose these. If it did not, the host's own default applies. */
  bool has_need_atomic, has_tiling_cond, has_simt_block_dim, has_simt_grid_dim;
  /* From revision 2. The kernel would do nothing, so the host may launch it or not. */
  bool skip_launch;
} tiling_plan;

/* After a failure, even a panic of the operator, the node can be used again. The data and the plan
 * are then unspecified. */
bool tiling_v1_tile(const tiling_node *node, const tiling_call *call, tiling_plan *plan,
                    tiling_error *error);

/* Inference, from revision 2. It needs no platform and no node. */

/* One tensor of an output. The host sets the slot, and each function sets its own result. */
typedef struct tiling_inferred {
  uint32_t slot;
  int32_t dtype; /* TILING_DTYPE_UNDEFINED where the operator's rules leave a choice. */
  size_t rank;
  int64_t dims[TILING_MAX_RANK];
} tiling_inferred;

/* Attrs as in tiling_setup, and tensors by rising slot. In the inputs and in the results, a dim of
 * -1 is unknown, and so is the rank of the shape [-2]. */
typedef struct tiling_inference {
  const tiling_attr *attrs;
  size_t attr_count;
  const tiling_tensor *inputs;
  size_t input_count;
  tiling_inferred *outputs;
  size_t output_count;
} tiling_inference;

/* Reads only the slot and the dtype of each input. */
bool tiling_v1_infer_dtypes(uint32_t revision, const char *op, const tiling_inference *inference,
                            tiling_error *error);

/* Works on origin shapes. An input's value may be null, as when it is not a constant. */
bool tiling_v1_infer_shapes(uint32_t revision, const char *op, const tiling_inference *inference,
                            tiling_error *error);

#ifdef __cplusplus
}
#endif

#endif
