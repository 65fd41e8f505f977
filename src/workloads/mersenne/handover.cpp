#include "workloads/mersenne/handover.hpp"

#include <fcntl.h>

#include <fstream>
#include <thread>

#include "cluster/log.hpp"

namespace cyclotome::workloads::mersenne_job {
namespace {

std::string entry_for(Handover::Way way, std::string const& key) {
  constexpr char const* kWays[] = {"submitted ", "appended ", "delivered "};
  return kWays[static_cast<int>(way)] + key;
}

}  // namespace

Handover::Handover(std::filesystem::path const& output, Access access)
    : path_(output / "handed_over.txt") {
  if (access == Access::write) {
    std::filesystem::path const lock = output / ".handed_over.lock";
    std::ofstream(lock, std::ios::app).close();
    if (!lock_.emplace(lock, O_WRONLY).try_lock())
      cluster::log_warning("waiting for another `export --new` or `primenet` of this folder");
    while (!lock_->try_lock()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  std::ifstream file(path_);
  for (std::string entry; std::getline(file, entry);) entries_.insert(entries_.end(), entry);
  if (!file.eof() && exists(path_))
    throw std::system_error(errno, std::generic_category(), "cannot read " + path_.string());
}

bool Handover::has(Way way, std::string const& key) const {
  return entries_.contains(entry_for(way, key));
}

void Handover::add(Way way, std::string const& key) {
  has_changed_ |= entries_.insert(entry_for(way, key)).second;
}

void Handover::save() {
  if (!has_changed_) return;
  std::string text;
  for (std::string const& entry : entries_) text += entry + '\n';
  store::publish_text(path_, text);
  has_changed_ = false;
}

}  // namespace cyclotome::workloads::mersenne_job
