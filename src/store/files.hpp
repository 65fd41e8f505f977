// Files that are whole or absent, and a folder that belongs to one run.
#pragma once

#include <filesystem>
#include <functional>

namespace cyclotome::store {

/// Has `write` make a file under a temporary name, syncs it, and only then gives it `path`.
void publish(std::filesystem::path const& path,
             std::function<void(std::filesystem::path const&)> const& write);

/// An open file or folder.
class Descriptor {
 public:
  /// Throws std::system_error, naming the path, if it cannot be opened.
  Descriptor(std::filesystem::path path, int flags);
  Descriptor(Descriptor const&) = delete;
  Descriptor& operator=(Descriptor const&) = delete;
  ~Descriptor();

  void sync() const;
  /// Locks until this closes or the process dies. False if another process has the lock.
  [[nodiscard]] bool try_lock() const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace cyclotome::store
