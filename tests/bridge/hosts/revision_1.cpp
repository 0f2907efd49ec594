// Where revision 1 of the C ABI put each member on a 64-bit target. Compiled hosts rely on it, so
// no line here may change. Only a later revision may make a struct longer.
#include "tiling.h"

#define AT(member, offset) (offsetof(S, member) == offset)
#define KEEPS(type, size, members)                                                     \
  struct keeps_##type {                                                                \
    using S = type;                                                                    \
    static_assert(members, "a member has moved");                                      \
    static_assert(sizeof(S) == size || TILING_ABI_REVISION > 1, "raise the revision"); \
  }

KEEPS(tiling_error, 1024, AT(kind, 0) && AT(culprits, 4) && AT(message, 132));
KEEPS(tiling_slot_info, 16, AT(name, 0) && AT(arity, 8) && AT(needs_value, 12));
KEEPS(tiling_attr_info, 16, AT(name, 0) && AT(type, 8) && AT(depth, 12));
KEEPS(tiling_operator, 72,
      AT(name, 0) && AT(inputs, 8) && AT(input_count, 16) && AT(outputs, 24) &&
          AT(output_count, 32) && AT(attrs, 40) && AT(attr_count, 48) && AT(max_data_size, 56) &&
          AT(class_warning, 64));
KEEPS(tiling_field, 40,
      AT(name, 0) && AT(type, 8) && AT(size, 16) && AT(length, 24) && AT(is_array, 32) &&
          AT(is_struct, 33));
KEEPS(tiling_class, 32, AT(lookup_name, 0) && AT(name, 8) && AT(fields, 16) && AT(field_count, 24));
KEEPS(tiling_catalog, 32,
      AT(operators, 0) && AT(operator_count, 8) && AT(classes, 16) && AT(class_count, 24));
KEEPS(tiling_platform, 232,
      AT(soc, 0) && AT(family, 64) && AT(npu_arch, 128) && AT(aic_cores, 136) &&
          AT(aiv_cores, 144) && AT(ub_size, 152) && AT(l1_size, 160) && AT(l0a_size, 168) &&
          AT(l0b_size, 176) && AT(l0c_size, 184) && AT(l2_size, 192) && AT(ub_block_size, 200) &&
          AT(vreg_size, 208) && AT(lib_workspace, 216) && AT(padding_size, 224));
KEEPS(tiling_attr, 16, AT(data, 0) && AT(count, 8));
KEEPS(tiling_setup, 40,
      AT(platform, 0) && AT(attrs, 8) && AT(attr_count, 16) && AT(compile_json, 24) &&
          AT(deterministic, 32) && AT(deterministic_level, 33));
KEEPS(tiling_tensor, 64,
      AT(slot, 0) && AT(dtype, 4) && AT(format, 8) && AT(origin_format, 12) && AT(dims, 16) &&
          AT(rank, 24) && AT(origin_dims, 32) && AT(origin_rank, 40) && AT(value, 48) &&
          AT(value_size, 56));
KEEPS(tiling_call, 48,
      AT(inputs, 0) && AT(input_count, 8) && AT(outputs, 16) && AT(output_count, 24) &&
          AT(data, 32) && AT(capacity, 40));
KEEPS(tiling_plan, 208,
      AT(key, 0) && AT(data_size, 8) && AT(workspace_count, 16) && AT(workspaces, 24) &&
          AT(block_dim, 152) && AT(schedule_mode, 156) && AT(local_memory_size, 160) &&
          AT(aicpu_block_dim, 164) && AT(simt_block_dim, 168) && AT(simt_grid_dim, 180) &&
          AT(tiling_cond, 192) && AT(need_atomic, 196) && AT(has_need_atomic, 197) &&
          AT(has_tiling_cond, 198) && AT(has_simt_block_dim, 199) && AT(has_simt_grid_dim, 200));
