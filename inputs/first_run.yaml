# Finds all 22 Mersenne primes below 2^10000, from 2^2 - 1 to 2^9941 - 1.
#   scripts/run inputs/first_run.yaml
#   build/cyclotome export out/first_run --format perfect
job: mersenne
output: out/first_run
exponents: {from: 2, to: 10_000}  # the primes in this range
trial_factor: {to_bits: 28}       # a small factor spares an exponent its test
test: {method: lucas_lehmer}      # a proof either way
