// Crashes, endless loops, and plain pointers into the device's memory.

#include <signal.h>
#include <sys/time.h>

#include "events.h"
#include "launch.h"
#include "memory.h"

namespace tiling_trace {
namespace {

Site site_of(void* context) {
    const mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
    return site_from(machine.gregs[REG_RIP], machine.gregs[REG_RBP]);
#elif defined(__aarch64__)
    return site_from(machine.pc, machine.regs[29]);
#else
#error "kernels are traced only on x86-64 and AArch64"
#endif
}

void on_fault(int signal, siginfo_t* info, void* context) {
    const Site site = site_of(context);
    const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
    if (signal == SIGSEGV &&
        (allow_global_pointer(address, site) || allow_local_pointer(address, site)))
        return;
    const char* what = signal == SIGFPE    ? "divides by zero, or the least integer by -1"
                       : signal == SIGABRT ? "aborts"
                       : signal == SIGILL || signal == SIGTRAP
                           ? "traps, or leaves a function without its result"
                       : address - stack_start < stack_bytes ? "overflows its stack"
                                                             : "uses a bad pointer";
    report(Weight::fault, "crash", site, {}, "%s", what);
    end_run(false);
}

void on_second(int, siginfo_t*, void* context) {
    constexpr int most_idle_seconds = 2;
    static int64_t seconds, idle_seconds;
    static uint64_t last_progress;
    idle_seconds = std::exchange(last_progress, progress) == progress ? idle_seconds + 1 : 0;
    if (++seconds < launch.cpu_seconds && idle_seconds < most_idle_seconds) return;
    report(Weight::fault, "hang", site_of(context), {}, "is still running after %ld s of CPU time",
           seconds);
    end_run(false);
}

}  // namespace

void catch_signals() {
    static char own_stack[1 << 18];
    const stack_t stack{own_stack, 0, sizeof own_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    sigfillset(&action.sa_mask);
    action.sa_sigaction = on_fault;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
        sigaction(signal, &action, nullptr);
    action.sa_sigaction = on_second;
    sigaction(SIGPROF, &action, nullptr);
    const itimerval each_second{{1, 0}, {1, 0}};
    setitimer(ITIMER_PROF, &each_second, nullptr);
}

}  // namespace tiling_trace
