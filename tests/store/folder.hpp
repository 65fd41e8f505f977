#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>

namespace cyclotome::test {

/// A fixture: an empty folder for the length of a test.
struct Folder {
  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("cyclotome-test-" + std::to_string(getpid()));
  Folder() { std::filesystem::create_directory(path); }
  ~Folder() { std::filesystem::remove_all(path); }
};

}  // namespace cyclotome::test
