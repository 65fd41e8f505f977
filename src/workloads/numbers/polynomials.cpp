#include "workloads/numbers/polynomials.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "cyclotome/curve/multiples.hpp"
#include "cyclotome/field/wide_integers.hpp"
#include "deck/hex.hpp"
#include "deck/input_error.hpp"
#include "deck/table.hpp"
#include "deck/text.hpp"
#include "store/hdf5.hpp"
#include "workloads/numbers/random.hpp"

namespace cyclotome::workloads::numbers {
namespace {

class StoredNumbers final : public Polynomials {
 public:
  StoredNumbers(std::string const& path, std::string const& name, Coefficients coefficients)
      : dataset_(path, name, 2), coefficients_(std::move(coefficients)) {}

  u64 count() override { return is_one_row() ? 1 : dataset_.shape()[0]; }
  [[nodiscard]] u64 length() const override { return dataset_.shape()[is_one_row() ? 0 : 1]; }

  void read(u64 first_row, std::span<u64> out) override {
    if (out.empty()) return;
    std::size_t const words = coefficients_.words();
    u64 const numbers = out.size() / words;
    std::optional<BadNumber> bad;
    try {
      dataset_.read(first_row, is_one_row() ? numbers : numbers / length(), out, words);
    } catch (BadNumber const& error) {
      bad = error;
    }
    for (u64 i = 0; i < (bad ? bad->index : numbers); ++i) {
      std::span const number = out.subspan(i * words, words);
      if (!coefficients_.is_in_range(number))
        bad.emplace(i, coefficients_.out_of_range(field::from_limbs(number).get_str()));
    }
    if (bad) {
      throw BadRow(bad->index / length(),
                   fmt::format("column {}: {}", bad->index % length(), bad->what()));
    }
  }

 private:
  [[nodiscard]] bool is_one_row() const { return dataset_.shape().size() == 1; }

  Dataset dataset_;
  Coefficients coefficients_;
};

class StoredPoints final : public Polynomials {
 public:
  StoredPoints(std::string const& path, std::string const& name) : reader_(path, name) {
    if (reader_.element_bytes() != 1 || reader_.shape().size() != 3 ||
        reader_.shape()[2] != Coefficients::kPointBytes)
      throw std::runtime_error(name + " must be uint8, of shape [count, length, 48]");
  }

  u64 count() override { return reader_.shape()[0]; }
  [[nodiscard]] u64 length() const override { return reader_.shape()[1]; }
  void read(u64 first_row, std::span<u64> out) override {
    std::ranges::copy(reader_.read(first_row, out.size_bytes() / reader_.row_bytes()),
                      deck::bytes_of(out).begin());
  }

 private:
  store::RowReader reader_;
};

class RandomPolynomials final : public Polynomials {
 public:
  RandomPolynomials(u64 count, u64 length, u64 seed, Coefficients coefficients)
      : count_(count), length_(length), seed_(seed), coefficients_(std::move(coefficients)) {}

  u64 count() override { return count_; }
  [[nodiscard]] u64 length() const override { return length_; }

  void read(u64 first_row, std::span<u64> out) override {
    std::size_t const words = coefficients_.words();
    u64 const top_mask = ~u64{0} >> std::countl_zero(coefficients_.modulus().back());
    for (u64 at = 0; at < out.size(); at += length_ * words) {
      RowRandom random(seed_, first_row++);
      std::span row = out.subspan(at, length_ * words);
      if (coefficients_.are_points()) {
        curve::write_progression(random(), random(), deck::bytes_of(row));
        continue;
      }
      while (!row.empty()) {
        for (u64& limb : row.first(words)) limb = random();
        row[words - 1] &= top_mask;
        if (coefficients_.is_in_range(row.first(words))) row = row.subspan(words);
      }
    }
  }

 private:
  u64 count_;
  u64 length_;
  u64 seed_;
  Coefficients coefficients_;
};

std::string default_dataset(std::string const& path) {
  if (store::RowReader::exists(path, "/values")) return "/values";
  std::vector<std::string> const names = store::hdf5::datasets(path);
  if (names.size() == 1) return names.front();
  throw std::runtime_error(
      fmt::format("name one of its datasets with `dataset`; it has [{}]", fmt::join(names, ", ")));
}

}  // namespace

Coefficients::Coefficients(mpz_class const& modulus, bool are_points)
    : modulus_(field::limbs_in(modulus)), are_points_(are_points) {
  field::write_limbs(modulus, modulus_);
}

bool Coefficients::is_in_range(std::span<u64 const> number) const {
  std::size_t top = modulus_.size() - 1;
  while (top > 0 && number[top] == modulus_[top]) --top;
  return number[top] < modulus_[top];
}

std::string Coefficients::out_of_range(std::string_view number) const {
  return fmt::format("{:.100} is out of range: it is not below the modulus, {}", number,
                     field::from_limbs(modulus_).get_str());
}

void Coefficients::parse(std::string_view text, std::span<u64> out) const {
  if (are_points_) return deck::from_hex(text, deck::bytes_of(out));
  if (deck::read_exact(text, out) > out.size() || !is_in_range(out))
    throw std::invalid_argument(out_of_range(text));
}

std::unique_ptr<Polynomials> open_polynomials(std::string const& path, std::string const& dataset,
                                              Coefficients const& coefficients) {
  if (!store::is_hdf5(path)) return open_text_polynomials(path, coefficients);
  try {
    std::string const name = dataset.empty() ? default_dataset(path) : dataset;
    if (coefficients.are_points()) return std::make_unique<StoredPoints>(path, name);
    return std::make_unique<StoredNumbers>(path, name, coefficients);
  } catch (std::runtime_error const& error) {
    throw deck::InputError(fmt::format("{}: {:.300}", path, error.what()));
  }
}

std::unique_ptr<Polynomials> random_polynomials(u64 count, u64 length, u64 seed,
                                                Coefficients const& coefficients) {
  return std::make_unique<RandomPolynomials>(count, length, seed, coefficients);
}

}  // namespace cyclotome::workloads::numbers
