// Preloaded into the program, to fail it as a cluster would.
//
//   KILL_AT_STEP=N     a kill -9 just before its Nth sync, rename or removal of a file
//   DISK_FULL_AFTER=N  HDF5's writes find no space once they have written N bytes
//   TAKE_SIGNAL=N      starting MPI takes signal N from the program, as some OpenCL drivers do
#include <dlfcn.h>
#include <sys/types.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace {

long setting(char const* name) {
  char const* const text = std::getenv(name);
  return text != nullptr ? std::strtol(text, nullptr, 10) : -1;
}

template <class Result, class... Arguments>
Result call_next(char const* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

std::atomic<long> steps = 0;
std::atomic<long> bytes_written = 0;

template <class... Arguments>
int step(char const* name, Arguments... arguments) {
  if (++steps == setting("KILL_AT_STEP")) std::raise(SIGKILL);
  return call_next<int>(name, arguments...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc reserves its names
extern "C" {

int fsync(int file) { return step("fsync", file); }
int rename(char const* from, char const* to) { return step("rename", from, to); }
int remove(char const* path) { return step("remove", path); }

ssize_t pwrite(int file, void const* bytes, size_t count, off_t offset) {
  long const room = setting("DISK_FULL_AFTER");
  long const written = bytes_written += static_cast<long>(count);
  if (room >= 0 && written > room) {
    errno = ENOSPC;
    return -1;
  }
  return call_next<ssize_t>("pwrite", file, bytes, count, offset);
}
ssize_t pwrite64(int file, void const* bytes, size_t count, off_t offset) {
  return pwrite(file, bytes, count, offset);
}

// NOLINTNEXTLINE(readability-identifier-naming): MPI's name
int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  if (long const number = setting("TAKE_SIGNAL"); number > 0)
    std::signal(static_cast<int>(number), SIG_IGN);
  return call_next<int>("MPI_Init_thread", argc, argv, required, provided);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
