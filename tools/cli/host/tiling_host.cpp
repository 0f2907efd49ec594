// Loads C++ tiling libraries, and answers the calls that the `tiling` command sends.
//
//   tiling_host MICROSECONDS LIBRARY...
//
// Each call runs in a fork of its own, so a crash, a hang or spoiled memory affects no other call.
// Whatever the libraries print shares the output with our lines, which start with a mark.
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <iostream>

#include "call.h"

namespace {

constexpr int32_t kErrorLevel = 3;
// CANN's largest library takes seconds to load.
constexpr unsigned kLoadSeconds = 120;

void Say(const std::string &line) { std::cout << "\n\x1e" + line + '\n' << std::flush; }

void Limit(decltype(RLIMIT_CORE) resource, rlim_t most) {
  rlimit limit{most, most};
  setrlimit(resource, &limit);
}

void StartTimer(decltype(ITIMER_REAL) clock, int64_t microseconds) {
  itimerval timer{{0, 0}, {microseconds / 1000000, microseconds % 1000000}};
  setitimer(clock, &timer, nullptr);
}

[[noreturn]] void Answer(const gert::OpImplSpaceRegistryV2 &registry, fe::PlatFormInfos &platform,
                         const std::string &request, int64_t microseconds) {
  close(STDIN_FILENO);
#ifndef __SANITIZE_ADDRESS__
  // A tiling that allocates in an endless loop must not take the machine with it.
  Limit(RLIMIT_DATA, rlim_t{4} << 30);
#endif
  // Processor time does not depend on the machine's load. The clock catches a tiling that waits.
  StartTimer(ITIMER_PROF, microseconds);
  StartTimer(ITIMER_REAL, 2 * microseconds + 3000000);
  std::string reply = host::Call(registry, platform, request);
  StartTimer(ITIMER_PROF, 0);
  StartTimer(ITIMER_REAL, 0);
  Say(reply);
  _exit(0);
}

std::string Ending(int status) {
  if (!WIFSIGNALED(status)) return "exit " + std::to_string(WEXITSTATUS(status));
  int signal = WTERMSIG(status);
  if (signal == SIGPROF || signal == SIGALRM) return "timeout";
  return "signal " + std::to_string(signal) + " (" + strsignal(signal) + ")";
}

bool IsShown(int32_t level) { return host::logging && level == kErrorLevel; }

void Log(int32_t level, const char *format, va_list arguments) {
  if (!IsShown(level)) return;
  std::vfprintf(stderr, format, arguments);
  std::fputc('\n', stderr);
}

}  // namespace

// These take the place of CANN's two loggers, which would write the cause of a refusal to a file.
extern "C" {

int32_t CheckLogLevel(int32_t, int32_t level) { return IsShown(level); }

int32_t AlogCheckDebugLevel(uint32_t, int32_t level) { return IsShown(level); }

void DlogRecord(int32_t, int32_t level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Log(level, format, arguments);
  va_end(arguments);
}

int32_t AlogRecord(uint32_t, uint32_t, int32_t level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Log(level, format, arguments);
  va_end(arguments);
  return 0;
}

}  // extern "C"

int main(int argc, char **argv) {
  if (argc < 3) return 2;
  Limit(RLIMIT_CORE, 0);
  // What a tiling prints just before it crashes must not be lost.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  alarm(kLoadSeconds);
  gert::OpImplSpaceRegistryV2 registry;
  for (int i = 2; i < argc; ++i) {
    // CANN's loader passes over a library that it cannot open.
    if (dlopen(argv[i], RTLD_NOW | RTLD_GLOBAL) == nullptr) {
      std::cerr << dlerror() << '\n';
      return 1;
    }
    if (registry.AddSoToRegistry(gert::OppSoDesc({argv[i]}, "custom")) != 0) return 1;
  }
  alarm(0);
  Say("end ready");

  fe::PlatFormInfos platform;
  while (true) {
    auto new_platform = host::Next<std::string>(std::cin);
    auto request = host::Next<std::string>(std::cin);
    if (!std::cin) _exit(0);
    if (!new_platform.empty()) platform = host::ReadPlatform(new_platform);
    pid_t child = fork();
    if (child == 0) Answer(registry, platform, request, std::stoll(argv[1]));
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
      std::perror("cannot start a process for the call");
      return 1;
    }
    Say("end " + Ending(status));
  }
}
