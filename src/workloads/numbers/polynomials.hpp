// Equally long rows of coefficients, from HDF5, from text or at random, in bounded memory.
#pragma once

#include <gmpxx.h>

#include <memory>

#include "workloads/numbers/dataset.hpp"

namespace cyclotome::workloads::numbers {

/// A line of text is held whole.
inline constexpr std::size_t kMaxPolynomialBytes = std::size_t{256} << 20;

/// What a coefficient is: limbs below a modulus, or the bytes of a compressed point.
class Coefficients {
 public:
  static constexpr std::size_t kPointBytes = 48;

  Coefficients(mpz_class const& modulus, bool are_points);

  [[nodiscard]] bool are_points() const { return are_points_; }
  [[nodiscard]] std::size_t words() const {
    return are_points_ ? kPointBytes / 8 : modulus_.size();
  }
  [[nodiscard]] std::span<u64 const> modulus() const { return modulus_; }
  [[nodiscard]] bool is_in_range(std::span<u64 const> number) const;
  [[nodiscard]] std::string out_of_range(std::string_view number) const;

  /// Throws std::invalid_argument with the text and the cause.
  void parse(std::string_view text, std::span<u64> out) const;

 private:
  std::vector<u64> modulus_;
  bool are_points_;
};

/// A row that cannot be taken, by its place among those asked for.
using BadRow = BadNumber;

class Polynomials {
 public:
  Polynomials() = default;
  Polynomials(Polynomials const&) = delete;
  Polynomials& operator=(Polynomials const&) = delete;
  virtual ~Polynomials() = default;

  /// May read through the whole file.
  virtual u64 count() = 0;
  /// The first row's, which all must have; 0 if there is none.
  [[nodiscard]] virtual u64 length() const = 0;
  /// Fills `out` with whole rows. Throws BadRow for the first that is wrong, with those before it
  /// in place. Text is quickest read in order.
  virtual void read(u64 first_row, std::span<u64> out) = 0;
};

/// Without a dataset's name, takes /values or the file's only one. Throws InputError.
std::unique_ptr<Polynomials> open_polynomials(std::string const& path, std::string const& dataset,
                                              Coefficients const& coefficients);
std::unique_ptr<Polynomials> open_text_polynomials(std::string const& path,
                                                   Coefficients const& coefficients);
std::unique_ptr<Polynomials> random_polynomials(u64 count, u64 length, u64 seed,
                                                Coefficients const& coefficients);

}  // namespace cyclotome::workloads::numbers
