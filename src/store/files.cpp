#include "store/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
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

std::filesystem::path unpublished(std::filesystem::path const& path) {
  return path.string() + ".partial";
}

void publish(std::filesystem::path const& path,
             std::function<void(std::filesystem::path const&)> const& write,
             std::filesystem::path const& previous) try {
  std::filesystem::path const folder = std::filesystem::absolute(path).parent_path();
  if (std::filesystem::create_directories(folder))
    Descriptor(folder.parent_path(), O_RDONLY).sync();
  write(unpublished(path));
  Descriptor(unpublished(path), O_RDONLY).sync();
  if (!previous.empty() && std::filesystem::exists(path)) std::filesystem::rename(path, previous);
  std::filesystem::rename(unpublished(path), path);
  Descriptor(folder, O_RDONLY).sync();
} catch (std::exception const& error) {
  std::error_code ignored;
  std::filesystem::remove(unpublished(path), ignored);
  throw cannot_save(path, error);
}

void publish_text(std::filesystem::path const& path, std::string_view text) {
  publish(path, [&](std::filesystem::path const& temporary) {
    if (!(std::ofstream(temporary, std::ios::binary) << text << std::flush))
      throw std::system_error(errno, std::generic_category());
  });
}

std::runtime_error cannot_save(std::filesystem::path const& path, std::exception const& cause) {
  return std::runtime_error("cannot save " + path.string() + ": " + cause.what());
}

void set_aside(std::filesystem::path const& path) {
  std::filesystem::rename(path, path.string() + ".damaged");
}

}  // namespace cyclotome::store
