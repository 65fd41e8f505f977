// Files that are whole or absent, and a folder that belongs to one run.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string_view>

namespace cyclotome::store {

/// A file that is whole, but that only a later version can read.
class LaterFormat : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The name under which a file is written.
std::filesystem::path unpublished(std::filesystem::path const& path);

/// Has `write` make a file under that name, syncs it, and only then gives it `path`. Any file that
/// was there goes to `previous`, if that is given. Makes the folder, and throws `cannot_save`.
void publish(std::filesystem::path const& path,
             std::function<void(std::filesystem::path const&)> const& write,
             std::filesystem::path const& previous = {});
void publish_text(std::filesystem::path const& path, std::string_view text);

std::runtime_error cannot_save(std::filesystem::path const& path, std::exception const& cause);

/// Renames a damaged file, which nothing then reads or overwrites.
void set_aside(std::filesystem::path const& path);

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
