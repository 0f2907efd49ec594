// Runs the kernels on the CPU. Each line of standard input is one launch, in `name=value` words:
//
//   op                          OnesLike or GeluQuant
//   ub_size, lib_workspace      the platform's, in bytes
//   regbase                     1 or 0: which of GeluQuant's kernels the platform has
//   key, block_dim, workspace   the plan's
//   data                        the plan's bytes, in hex
//   each tensor and attr        by its name, as in `x=float16:3x100 quant_mode=static`
//
// The answer is a line for each launch: `ok`, or the reason why it is not.

#include <cstdio>
#include <iostream>

#include "operators.h"

static void check(const Case& call) {
    Machine machine(call);
    const std::string& op = call.text("op");
    if (op == "OnesLike") return check_ones_like(call, machine);
    if (op == "GeluQuant") return check_gelu_quant(call, machine);
    throw std::invalid_argument("unknown operator " + op);
}

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        try {
            check(Case(line));
            std::puts("ok");
        } catch (const Fault& fault) {
            std::puts(fault.what());
        } catch (const std::exception& error) {
            std::fprintf(stderr, "cannot run `%s`: %s\n", line.c_str(), error.what());
            return 2;
        }
    }
}
