#include "store/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <system_error>

namespace cyclotome::store {

Descriptor::Descriptor(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC)) {
  if (descriptor_ < 0)
    throw std::system_error(errno, std::generic_category(), "cannot open " + path_.string());
}

Descriptor::~Descriptor() { close(descriptor_); }

void Descriptor::sync() const {
  if (fsync(descriptor_) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

// Some cluster file systems have no locks, which must not stop a run.
bool Descriptor::try_lock() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void publish(std::filesystem::path const& path,
             std::function<void(std::filesystem::path const&)> const& write) {
  std::filesystem::path const temporary = path.string() + ".partial";
  try {
    write(temporary);
    Descriptor(temporary, O_RDONLY).sync();
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(temporary, ignored);
    throw;
  }
  std::filesystem::rename(temporary, path);
  Descriptor(std::filesystem::absolute(path).parent_path(), O_RDONLY).sync();
}

}  // namespace cyclotome::store
