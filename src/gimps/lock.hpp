// The lock that AutoPrimeNet and mfaktc put on a file F: an empty F.lck, made only if there is
// none.
//
// That names no owner, so one left by a kill blocks everyone. Ours is a second name of a hidden
// file, by which the next start knows it and takes it over.
#pragma once

#include <filesystem>

namespace cyclotome::gimps {

/// The caller must know that no other cyclotome holds or wants this lock.
class Lock {
 public:
  /// Throws, naming the lock, if another program's stays for longer than `seconds`.
  Lock(std::filesystem::path const& file, double seconds);
  Lock(Lock const&) = delete;
  Lock& operator=(Lock const&) = delete;
  ~Lock();

 private:
  std::filesystem::path lock_;
  std::filesystem::path token_;
};

}  // namespace cyclotome::gimps
