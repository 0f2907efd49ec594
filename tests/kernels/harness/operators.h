// For each operator, a launch and its comparison with an untiled reference. The references take
// shapes and attrs from the call, and never see the plan.
#pragma once

#include "machine.h"

void check_ones_like(const Case& call, Machine& machine);
void check_gelu_quant(const Case& call, Machine& machine);
