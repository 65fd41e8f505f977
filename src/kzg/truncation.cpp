// With u the halved values, the lower half's value j is u[j] + the sum over odd d of
// u[j - d] * 4 / (N * (1 - w^d)): two cyclic convolutions, each with fixed scalars.
//
// A product of a point with a scalar costs as much as a hundred sums. So the convolutions go by
// Toom and Cook's method, transposed, which leaves every division to the fixed scalars: the points
// meet only sums, doublings, and 15 products where the schoolbook has 64.
#include "kzg/truncation.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace cyclotome::kzg {
namespace {

using curve::Circuit;
using curve::Fr;
using Wires = std::vector<Circuit::Wire>;
using Scalars = std::vector<Fr>;
using Terms = std::vector<Circuit::Term>;

constexpr int kMaxPieces = 8;
/// From here up it pays to halve a negacyclic convolution by products with i, which are short.
constexpr int kLeastSplitByI = 128;

/// Toom's points for so many pieces are 0, infinity, and then 1, -1, 2, -2, 1/2, -1/2, 4 and so on.
struct Node {
  int exponent;
  bool is_negative;

  static Node at(int index) {
    int const pair = index / 2;
    return {pair % 2 == 1 ? (pair + 1) / 2 : -pair / 2, index % 2 == 1};
  }
  /// The wire times this to the power, with the denominator of the top power cleared.
  [[nodiscard]] Circuit::Term term(Circuit::Wire wire, int power, int top) const {
    return {wire, is_negative && power % 2 == 1, exponent * (exponent < 0 ? power - top : power)};
  }
};

/// Row k gives the weight of node k, such that the weighted powers of the nodes are given numbers.
std::vector<Scalars> inverse_vandermonde(int size) {
  std::vector<Scalars> rows(size, Scalars(2 * size));
  rows.front()[0] = rows.back()[1] = Fr::one();
  for (int power = 0; power < size; ++power) {
    rows[power][size + power] = Fr::one();
    for (int k = 2; k < size; ++k) {
      Circuit::Term const term = Node::at(k - 2).term(0, power, size - 1);
      Fr const entry = Fr::of(u64{1} << term.shift);
      rows[power][k] = term.is_negative ? -entry : entry;
    }
  }
  for (int k = 0; k < size; ++k) {
    std::swap(rows[k], *std::find_if(rows.begin() + k, rows.end(),
                                     [&](Scalars const& row) { return !row[k].is_zero(); }));
    Fr const reciprocal = rows[k][k].inverse();
    for (Fr& entry : rows[k]) entry = entry * reciprocal;
    for (int other = 0; other < size; ++other) {
      Fr const factor = other == k ? Fr{} : rows[other][k];
      for (int j = 0; j < 2 * size; ++j) rows[other][j] = rows[other][j] - factor * rows[k][j];
    }
  }
  for (Scalars& row : rows) row.erase(row.begin(), row.begin() + size);
  return rows;
}

// NOLINTBEGIN(misc-no-recursion): each call at least halves the length
class Convolver {
 public:
  Convolver(Circuit& circuit, Fr const& i) : circuit_(circuit), i_(i) {}

  /// The product of the two, as polynomials, modulo X^n - twist.
  Wires convolve(Wires const& x, Scalars const& fixed, Fr const& twist) {
    auto const n = static_cast<int>(x.size());
    if (n > 1 && twist == Fr::one()) return by_halves(x, fixed, Fr::one());
    if (n >= kLeastSplitByI && twist == -Fr::one()) return by_halves(x, fixed, i_);
    Scalars diagonals;
    for (int d = 1; d < n; ++d) diagonals.push_back(fixed[d] * twist);
    diagonals.insert(diagonals.end(), fixed.begin(), fixed.end());
    return hankel({x.rbegin(), x.rend()}, diagonals);
  }

 private:
  Circuit::Wire times(Circuit::Wire wire, Fr const& factor) {
    return factor == Fr::one() ? wire : circuit_.product(wire, factor);
  }
  std::pair<Circuit::Wire, Circuit::Wire> butterfly(Circuit::Wire a, Circuit::Wire b) {
    Circuit::Wire const sum = circuit_.sum({{a}, {b}});
    return {sum, circuit_.sum({{a}, {b, true}})};
  }

  /// Modulo X^n - root^2, by way of its two factors.
  Wires by_halves(Wires const& x, Scalars const& fixed, Fr const& root) {
    std::size_t const half = x.size() / 2;
    Wires plus(half);
    Wires minus(half);
    Scalars fixed_plus(half);
    Scalars fixed_minus(half);
    for (std::size_t j = 0; j < half; ++j) {
      std::tie(plus[j], minus[j]) = butterfly(x[j], times(x[half + j], root));
      fixed_plus[j] = (fixed[j] + fixed[half + j] * root) * one_half_;
      fixed_minus[j] = (fixed[j] - fixed[half + j] * root) * one_half_;
    }
    plus = convolve(plus, fixed_plus, root);
    minus = convolve(minus, fixed_minus, -root);
    Fr const reciprocal = root.inverse();
    Wires y(x.size());
    for (std::size_t j = 0; j < half; ++j) {
      auto const [sum, difference] = butterfly(plus[j], minus[j]);
      y[j] = sum;
      y[half + j] = times(difference, reciprocal);
    }
    return y;
  }

  /// y[i] = the sum of diagonals[i + j] * x[j].
  Wires hankel(Wires const& x, Scalars const& diagonals) {
    auto const n = static_cast<int>(x.size());
    if (n == 1) return {times(x[0], diagonals[0])};
    int const pieces = std::min(n, kMaxPieces);
    int const length = n / pieces;
    int const nodes = 2 * pieces - 1;
    if (!weights_.contains(nodes)) weights_[nodes] = inverse_vandermonde(nodes);

    std::vector<Wires> at_nodes(nodes, Wires(length));
    for (int j = 0; j < length; ++j) {
      Wires coefficients(pieces);
      for (int piece = 0; piece < pieces; ++piece) coefficients[piece] = x[piece * length + j];
      Wires const values = evaluate(coefficients);
      for (int k = 0; k < nodes; ++k) at_nodes[k][j] = values[k];
    }
    for (int k = 0; k < nodes; ++k) {
      Scalars weighted(2 * length - 1);
      for (int d = 0; d < 2 * length - 1; ++d) {
        for (int power = 0; power < nodes; ++power)
          weighted[d] = weighted[d] + weights_[nodes][k][power] * diagonals[power * length + d];
      }
      at_nodes[k] = hankel(at_nodes[k], weighted);
    }
    Wires y(n);
    for (int i = 0; i < length; ++i) {
      Wires values(nodes);
      for (int k = 0; k < nodes; ++k) values[k] = at_nodes[k][i];
      Wires const sums = power_sums(values);
      for (int piece = 0; piece < pieces; ++piece) y[piece * length + i] = sums[piece];
    }
    return y;
  }

  /// At each node. Opposite nodes share their even and odd parts, and the last has no opposite.
  Wires evaluate(Wires const& coefficients) {
    int const top = static_cast<int>(coefficients.size()) - 1;
    auto const part = [&](int node, int first, int stride) {
      Terms terms;
      for (int j = first; j <= top; j += stride)
        terms.push_back(Node::at(node).term(coefficients[j], j, top));
      return circuit_.sum(terms);
    };
    Wires values{coefficients.front(), coefficients.back()};
    for (int node = 0; node < 2 * top - 2; node += 2) {
      Circuit::Wire const even = part(node, 0, 2);
      auto const [plus, minus] = butterfly(even, part(node, 1, 2));
      values.insert(values.end(), {plus, minus});
    }
    values.push_back(part(2 * top - 2, 0, 1));
    return values;
  }

  /// The transpose of `evaluate`.
  Wires power_sums(Wires const& values) {
    int const top = static_cast<int>(values.size()) / 2;
    std::vector<Terms> terms(top + 1);
    terms.front().push_back({values[0]});
    terms.back().push_back({values[1]});
    for (int node = 0; node <= 2 * top - 2; node += 2) {
      auto const [even, odd] = node < 2 * top - 2 ? butterfly(values[node + 2], values[node + 3])
                                                  : std::pair{values.back(), values.back()};
      for (int j = 0; j <= top; ++j)
        terms[j].push_back(Node::at(node).term(j % 2 == 0 ? even : odd, j, top));
    }
    Wires sums(terms.size());
    std::ranges::transform(terms, sums.begin(),
                           [&](Terms const& some) { return circuit_.sum(some); });
    return sums;
  }

  Circuit& circuit_;
  Fr i_;
  Fr one_half_ = Fr::of(2).inverse();
  std::map<int, std::vector<Scalars>> weights_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

curve::CircuitPlan plan_truncation(device::Space const& space, int length, Fr const& root) {
  auto const place = [bits = std::countr_zero(static_cast<u32>(length))](int j) {
    return static_cast<int>(device::reversed_bits(j, bits));
  };
  auto const root_to = [&](int power) { return root.power(Fr::Value::of(power & (length - 1))); };
  Circuit circuit(length);
  Convolver convolver(circuit, root_to(length / 4));
  Wires outputs(length);
  for (int parity = 0; parity < 2; ++parity) {
    Wires others(length / 2);
    Scalars fixed(length / 2);
    for (int a = 0; a < length / 2; ++a) {
      others[a] = place(2 * a + 1 - parity);
      fixed[a] =
          Fr::of(4) * (Fr::of(length) * (Fr::one() - root_to(2 * a + 2 * parity - 1))).inverse();
    }
    Wires const convolved = convolver.convolve(others, fixed, Fr::one());
    for (int a = 0; a < length / 2; ++a)
      outputs[place(2 * a + parity)] = circuit.sum({{place(2 * a + parity)}, {convolved[a]}});
  }
  return {space, circuit, outputs};
}

}  // namespace cyclotome::kzg
