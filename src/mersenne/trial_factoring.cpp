#include "cyclotome/mersenne/trial_factoring.hpp"

#include <algorithm>
#include <numeric>
#include <primesieve.hpp>
#include <stdexcept>

#include "cyclotome/device/launch.hpp"
#include "cyclotome/device/memory.hpp"
#include "cyclotome/mersenne/squarer.hpp"
#include "mersenne/divisor_search.hpp"

namespace cyclotome::mersenne {
namespace {

constexpr u64 kMaxSearchSize = u64{1} << 40;
static_assert(kMaxSearchSize <= u64{kMaxClassModulus} * kMaxSegments * kSegmentBits);
// A launch ends at these sizes.
constexpr int kMaxBatchPrimes = 1 << 21;
constexpr int kMaxBatchTeams = 1 << 20;
constexpr std::size_t kMaxBatchSearches = 1 << 12;

/// More classes leave less to sieve, but each must be long enough to repay setting up its primes.
u32 class_modulus_for(u64 size) {
  for (u32 const modulus : {int{kMaxClassModulus}, 420, 60, 12}) {
    if (size / modulus >= kSegmentBits / 4) return modulus;
  }
  return 4;
}

/// No prime that divides the modulus divides any 2^p - 1 but itself.
std::vector<u32> kept_classes(Search const& search) {
  u32 const period = 2 * search.class_modulus;
  u64 const step = 2 * u64{search.exponent} % period;
  std::vector<u32> offsets;
  u64 q = search.first_candidate % period;
  for (u32 offset = 0; offset < search.class_modulus && offset < search.size;
       ++offset, q = (q + step) % period) {
    if ((q % 8 == 1 || q % 8 == 7) && std::gcd(q, search.class_modulus) == 1)
      offsets.push_back(offset);
  }
  return offsets;
}

/// The searches that will share a launch.
struct Queue {
  std::vector<Search> searches;
  std::vector<std::vector<u128>*> results;
  std::vector<u32> class_offsets;
  int teams = 0;
  int primes = 0;

  [[nodiscard]] bool full() const {
    return primes > kMaxBatchPrimes || teams > kMaxBatchTeams ||
           searches.size() >= kMaxBatchSearches;
  }
};

}  // namespace

class TrialFactorer::Engine {
 public:
  explicit Engine(bool use_fp64) : use_fp64_(use_fp64) {
    primesieve::generate_primes(3, kLargestSievingPrime, &odd_primes_);
    put(odd_primes_, device_primes_);
  }

  std::vector<std::vector<u128>> divisors(std::span<FactorWindow const> windows) {
    for (FactorWindow const& window : windows) {
      if (!window.empty() &&
          window.last_k > ((u128{1} << kMaxFactorBits) - 2) / 2 / window.exponent) {
        throw std::invalid_argument("trial factoring ends at 96 bits");
      }
    }
    std::vector<std::vector<u128>> found(windows.size());
    if (use_fp64_) {
      search<SingleDoubleTest>(windows, 0, 50, found);
      if constexpr (!device::kIsGpu) {
        search<Montgomery60Test>(windows, 50, 55, found);
        search<SplitDoubleTest>(windows, 55, 77, found);
      }
      search<MixedTest>(windows, device::kIsGpu ? 50 : 77, 82, found);
    } else {
      search<Montgomery60Test>(windows, 0, 60, found);
    }
    search<Montgomery92Test>(windows, use_fp64_ ? 82 : 60, 92, found);
    search<Montgomery96Test>(windows, 92, kMaxFactorBits, found);
    for (std::vector<u128>& divisors : found) std::ranges::sort(divisors);
    return found;
  }

 private:
  template <class Test>
  void search(std::span<FactorWindow const> windows, int from_bits, int to_bits,
              std::vector<std::vector<u128>>& found) {
    Queue queue;
    for (std::size_t i = 0; i < windows.size(); ++i) {
      for (FactorWindow rest = windows[i].within(from_bits, to_bits); !rest.empty();
           rest.first_k += kMaxSearchSize) {
        u128 const first = rest.candidate(rest.first_k);
        auto const size = static_cast<u64>(std::min<u128>(rest.size(), kMaxSearchSize));
        Ladder const ladder = Test::ladder(rest.exponent, bit_length(first));
        enqueue({first, size, rest.exponent, class_modulus_for(size), ladder, 0, 0, 0, 0, 0},
                Test::kCost, found[i], queue);
        if (queue.full()) run<Test>(std::exchange(queue, {}));
      }
    }
    run<Test>(queue);
  }

  void enqueue(Search search, int squaring_cost, std::vector<u128>& result, Queue& queue) const {
    std::vector<u32> const classes = kept_classes(search);
    if (classes.empty()) return;
    u64 const class_size = (search.size + search.class_modulus - 1) / search.class_modulus;
    auto const teams =
        static_cast<int>(classes.size() * ((class_size + kSegmentBits - 1) / kSegmentBits));

    // A prime r removes 1/r of the survivors, who are a twentieth of all k. It pays while testing
    // those would cost more than placing it once, and then in each segment.
    double const test_cost = (search.ladder.steps + 8) * squaring_cost;
    double const prime_cost = device::kIsGpu ? 500.0 + 15.0 * teams : 5000.0 + 100.0 * teams;
    double const depth = static_cast<double>(search.size) / 20 * test_cost / prime_cost;
    auto const worthwhile = std::ranges::lower_bound(odd_primes_, depth) - odd_primes_.begin();

    search.first_team = std::exchange(queue.teams, queue.teams + teams);
    search.first_class = static_cast<int>(queue.class_offsets.size());
    search.class_count = static_cast<int>(classes.size());
    search.prime_count = std::max(static_cast<int>(worthwhile), Segment::kPatternPrimes);
    search.first_prime = std::exchange(queue.primes, queue.primes + search.prime_count);
    queue.class_offsets.insert(queue.class_offsets.end(), classes.begin(), classes.end());
    queue.searches.push_back(search);
    queue.results.push_back(&result);
  }

  template <class Test>
  void run(Queue const& queue) {
    if (queue.searches.empty()) return;
    put(queue.searches, searches_);
    put(queue.class_offsets, class_offsets_);
    reserve(sieving_primes_, queue.primes);
    SearchBatch batch{searches_.data(),
                      static_cast<int>(queue.searches.size()),
                      class_offsets_.data(),
                      sieving_primes_.data(),
                      nullptr,
                      0,
                      nullptr};
    Kokkos::parallel_for("cyclotome::mersenne::place_primes",
                         Kokkos::RangePolicy<device::Space>(space_, 0, queue.primes),
                         PlacePrimes{batch, device_primes_.data()});

    // A launch that overfills the list of hits runs again with a longer one.
    std::size_t hit_count = 4 * queue.searches.size();
    do {
      reserve(hits_, hit_count);
      put({0}, hit_count_);
      batch.hits = hits_.data();
      batch.hit_capacity = static_cast<int>(hits_.size());
      batch.hit_count = hit_count_.data();
      device::launch("cyclotome::mersenne::divisor_search", space_, queue.teams,
                     DivisorSearch<Test>{batch});
      hit_count = device::download(space_, hit_count_, 1).front();
    } while (hit_count > hits_.size());

    for (Hit const& hit : device::download(space_, hits_, hit_count)) {
      Search const& search = queue.searches.at(hit.search);
      u128 const divisor = search.first_candidate + 2 * u128{hit.k_offset} * search.exponent;
      if (!is_proper_divisor(to_mpz(divisor), search.exponent)) {
        throw std::runtime_error("the device erred: " + to_mpz(divisor).get_str() +
                                 " does not divide 2^" + std::to_string(search.exponent) + " - 1");
      }
      queue.results[hit.search]->push_back(divisor);
    }
  }

  template <class T>
  static void reserve(device::Array<T>& array, std::size_t count) {
    if (array.size() < count)
      array = device::Array<T>("cyclotome::mersenne::trial_factoring", count + count / 2);
  }
  template <class T>
  void put(std::vector<T> const& values, device::Array<T>& array) {
    reserve(array, values.size());
    device::upload(space_, values, array);
  }

  bool use_fp64_;
  device::Space space_;
  std::vector<u32> odd_primes_;
  device::Array<u32> device_primes_;
  device::Array<Search> searches_;
  device::Array<u32> class_offsets_;
  device::Array<SievingPrime> sieving_primes_;
  device::Array<Hit> hits_;
  device::Array<int> hit_count_;
};

TrialFactorer::TrialFactorer(bool use_fp64) : engine_(std::make_unique<Engine>(use_fp64)) {}
TrialFactorer::~TrialFactorer() = default;

std::vector<std::vector<u128>> TrialFactorer::divisors(std::span<FactorWindow const> windows) {
  return engine_->divisors(windows);
}

}  // namespace cyclotome::mersenne
