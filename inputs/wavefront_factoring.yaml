# A first sweep for small factors, among exponents of the size that GIMPS is testing.
# On a GPU, raise to_bits to 77: each bit doubles the time.
job: mersenne
output: out/wavefront_factoring
exponents: {from: 138_000_000, to: 138_100_000}
trial_factor: {from_bits: 1, to_bits: 50}
