# The first 100 squarings of a PRP test of 2^136279841 - 1, which GIMPS found prime in 2024.
# For the whole test, remove `iterations` and name another output folder.
job: mersenne
output: out/record_prime
exponents: [136279841]
test:
  method: prp
  transform: auto  # or fp64, or ntt
  iterations: 100
