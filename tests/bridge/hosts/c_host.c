/* A host that uses the C ABI alone: it plans a GeluQuant, then makes a host's usual mistakes. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tiling.h"

static tiling_error error;

static void report(bool ok) {
  if (ok) {
    puts("ok");
  } else {
    const char *kind = error.kind == TILING_ERROR_REFUSED ? "" : "not a refusal: ";
    printf("%s%s: %s\n", kind, error.culprits[0], error.message);
  }
}

/* Each spoils one size or pointer of a call that is valid. */
static void absurd_calls(const tiling_node *node, const tiling_call valid) {
  const void *odd = (const void *)(uintptr_t)0x1001;
  for (int mistake = 0; mistake < 7; ++mistake) {
    tiling_tensor x = valid.inputs[0];
    tiling_call call = valid;
    tiling_plan plan;
    call.inputs = &x;
    if (mistake == 0) x.rank = SIZE_MAX;
    if (mistake == 1) x.origin_dims = x.dims, x.origin_rank = 26;
    if (mistake == 2) x.dims = odd;
    if (mistake == 3) call.capacity = SIZE_MAX;
    if (mistake == 4) call.input_count = (size_t)1 << 40;
    if (mistake == 5) call.inputs = odd;
    report(tiling_v1_tile(node, mistake == 6 ? odd : &call, &plan, &error));
  }
}

int main(void) {
  const uint32_t revision = TILING_ABI_REVISION;
  const uint32_t too_new = tiling_v1_revision() + 1;
  if (too_new <= revision) return 1;
  const tiling_catalog *catalog = tiling_v1_catalog(revision, &error);
  if (catalog == NULL) return 1;
  for (size_t i = 0; i < catalog->operator_count; ++i) {
    const tiling_operator *op = &catalog->operators[i];
    if (strcmp(op->name, "GeluQuant") != 0 && strcmp(op->name, "OnesLike") != 0) continue;
    printf("%s(", op->name);
    for (size_t n = 0; n < op->input_count; ++n) {
      printf("%s%s%s", n ? " " : "", op->inputs[n].name,
             op->inputs[n].arity == TILING_ARITY_OPTIONAL ? "?" : "");
    }
    printf(") %zu %zu, %zu bytes\n", op->output_count, op->attr_count, op->max_data_size);
  }

  tiling_platform platform;
  if (!tiling_v1_platform(revision, "Ascend910B3", &platform, &error)) return 1;
  tiling_attr attrs[5] = {{NULL, 0}, {"dynamic", 7}};
  tiling_setup setup = {.platform = &platform, .attrs = attrs, .attr_count = 2};
  tiling_node *node = tiling_v1_prepare(revision, "GeluQuant", &setup, &error);
  if (node == NULL) return 1;

  enum { BFLOAT16 = 27, ND = 2 };
  int64_t dims[] = {4, 4096};
  tiling_tensor x[2] = {
      {.dtype = BFLOAT16, .format = ND, .origin_format = ND, .dims = dims, .rank = 2}};
  unsigned char data[256];
  tiling_call call = {.inputs = x, .input_count = 1, .data = data, .capacity = sizeof data};
  tiling_plan plan;
  if (!tiling_v1_tile(node, &call, &plan, &error)) return 1;
  printf("key %" PRIu64 ", %" PRIu32 " blocks, workspace %" PRIu64 ", %zu bytes\n", plan.key,
         plan.block_dim, plan.workspaces[0], plan.data_size);

  report(tiling_v1_tile(NULL, &call, &plan, &error));
  report(tiling_v1_tile(node, &call, NULL, &error));
  if (tiling_v1_tile(node, NULL, &plan, NULL)) return 1;
  x[1] = x[0], x[0].slot = 1, call.input_count = 2;
  report(tiling_v1_tile(node, &call, &plan, &error));
  x[0].slot = 3;
  report(tiling_v1_tile(node, &call, &plan, &error));
  x[0].slot = 0, x[0].dims = NULL;
  report(tiling_v1_tile(node, &call, &plan, &error));
  x[0].dims = dims, call.input_count = 1;
  absurd_calls(node, call);
  report(tiling_v1_catalog(too_new, &error) != NULL);
  report(tiling_v1_platform(0, "Ascend910B3", &platform, &error));
  report(tiling_v1_prepare(too_new, "GeluQuant", &setup, &error) != NULL);
  attrs[1].data = "dyn\xffmic";
  report(tiling_v1_prepare(revision, "GeluQuant", &setup, &error) != NULL);
  attrs[1].count = SIZE_MAX;
  report(tiling_v1_prepare(revision, "GeluQuant", &setup, &error) != NULL);
  setup.attr_count = 5;
  report(tiling_v1_check_compile_info(revision, "GeluQuant", &setup, &error));
  report(tiling_v1_prepare(revision, "GeluQuant", &setup, &error) != NULL);
  report(tiling_v1_prepare(revision, NULL, &setup, &error) != NULL);

  tiling_v1_release(node);
  tiling_v1_release(NULL);
  return 0;
}
