// A CPU runs a team's lanes one after another, so a missing barrier changes nothing there.
// Builds with CYCLOTOME_CHECK_RACES record who touched each scratch cell, and count the races.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <vector>

namespace cyclotome::device {

enum class Access { read, write, atomic };

class RaceDetector {
 public:
  /// Over all teams: accesses that raced, or that used a cell before it was written.
  static inline std::atomic<long> faults = 0;
  /// Each team pretends that its barrier of this number, from 0, is missing.
  static inline int omitted_barrier = -1;

  explicit RaceDetector(std::size_t scratch_bytes) : cells_(scratch_bytes / kCellBytes) {}

  void enter_lane(int group, int member) { group_ = group, member_ = member; }
  void team_barrier() { team_epoch_ += static_cast<int>(barriers_++ != omitted_barrier); }
  void group_barrier() { group_epoch_ += static_cast<int>(barriers_++ != omitted_barrier); }

  void record(Access access, std::size_t offset, std::size_t bytes) {
    for (std::size_t at = offset; at < offset + bytes; at += kCellBytes) {
      auto& [reads, writes, atomics] = cells_.at(at / kCellBytes);
      bool const is_undefined = access != Access::write && writes.team_epoch == kNever;
      if (is_undefined || unordered(writes) || (access != Access::read && unordered(reads)) ||
          (access != Access::atomic && unordered(atomics))) {
        ++faults;
      }
      note(access == Access::read ? reads : access == Access::write ? writes : atomics);
    }
  }

 private:
  static constexpr std::size_t kCellBytes = 4;
  static constexpr int kNever = -1;
  static constexpr int kSeveral = -1;

  /// The accesses of one kind to one cell, since the last barriers that preceded any.
  struct Touch {
    int team_epoch = kNever;
    int group_epoch = kNever;
    int group = kSeveral;
    int member = kSeveral;
  };

  [[nodiscard]] bool unordered(Touch const& touch) const {
    return touch.team_epoch == team_epoch_ &&
           (touch.group != group_ ||
            (touch.group_epoch == group_epoch_ && touch.member != member_));
  }

  void note(Touch& touch) const {
    bool const other_group = touch.team_epoch == team_epoch_ && touch.group != group_;
    touch = {team_epoch_, group_epoch_, other_group ? kSeveral : group_,
             unordered(touch) ? kSeveral : member_};
  }

  std::vector<std::array<Touch, 3>> cells_;
  int barriers_ = 0;
  int team_epoch_ = 0;
  int group_epoch_ = 0;
  int group_ = 0;
  int member_ = 0;
};

}  // namespace cyclotome::device
