// Kokkos calls these three functions of the NVIDIA driver's library, which a login node lacks. As
// they are defined here, the program loads that library only when it uses a GPU, and its other
// commands run anywhere.
#ifdef CYCLOTOME_DEFERS_DRIVER

#include <dlfcn.h>

namespace {

template <class... Arguments>
int call_driver(char const* name, Arguments... arguments) {
  constexpr int kNotFound = 500;
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* const function = driver != nullptr ? dlsym(driver, name) : nullptr;
  return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...)
                             : kNotFound;
}

}  // namespace

// Hidden, so that no shared library's own calls come here.
#pragma GCC visibility push(hidden)
extern "C" {
int cuCtxGetDevice(int* device) { return call_driver(__func__, device); }
int cuCtxPushCurrent_v2(void* context) { return call_driver(__func__, context); }
int cuStreamGetCtx(void* stream, void** context) { return call_driver(__func__, stream, context); }
}
#pragma GCC visibility pop

#endif
