#include "gimps/lock.hpp"

#include <fmt/format.h>

#include <chrono>
#include <fstream>
#include <thread>

namespace cyclotome::gimps {

Lock::Lock(std::filesystem::path const& file, double seconds)
    : lock_(file.string() + ".lck"),
      token_(file.parent_path() / ("." + file.filename().string() + ".cyclotome")) {
  using namespace std::chrono_literals;
  if (!std::ofstream(token_, std::ios::app))
    throw std::system_error(errno, std::generic_category(), "cannot make " + token_.string());
  auto const deadline = std::chrono::steady_clock::now() + seconds * 1s;
  for (auto pause = 1ms;; pause = std::min(2 * pause, 250ms)) {
    std::error_code error;
    std::filesystem::create_hard_link(token_, lock_, error);
    // NFS may report a failure for a link that it made.
    if (std::error_code ignored; std::filesystem::equivalent(token_, lock_, ignored)) return;
    if (error != std::errc::file_exists)
      throw std::system_error(error, "cannot make " + lock_.string());
    if (std::chrono::steady_clock::now() >= deadline) {
      std::filesystem::remove(token_);
      throw std::runtime_error(
          fmt::format("{} is still there after {} s; if no program is using {}, delete the lock",
                      lock_.string(), seconds, file.filename().string()));
    }
    std::this_thread::sleep_for(pause);
  }
}

Lock::~Lock() {
  std::error_code ignored;
  std::filesystem::remove(lock_, ignored);
  std::filesystem::remove(token_, ignored);
}

}  // namespace cyclotome::gimps
