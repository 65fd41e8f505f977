#pragma once

#include <stdexcept>

namespace cyclotome::deck {

/// Something that the user must mend. The message says where it is and what to do.
class InputError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace cyclotome::deck
