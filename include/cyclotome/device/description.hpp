// What the rest of the program may know of the device, without Kokkos's headers.
#pragma once

#include <string>

namespace cyclotome::device {

struct Description {
  std::string name;  ///< the back end, with the GPU's model and UUID or the number of threads
  bool is_gpu = false;
  bool fast_fp64 = false;  ///< whether fused FP64 multiply-adds outrun 64-bit integer products
  double table_bytes = 0;  ///< how much memory precomputed tables may take
};

/// Keeps Kokkos running. Everything that owns device memory must end before it does.
class Runtime {
 public:
  Runtime();
  ~Runtime();
  Runtime(Runtime const&) = delete;
  Runtime& operator=(Runtime const&) = delete;
};

/// The device that this process drives. Before Kokkos runs, the kind that this build expects.
Description describe();

/// Kokkos's version and back end, and any GPU architecture, as built.
std::string back_end();

}  // namespace cyclotome::device
