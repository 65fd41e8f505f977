# P-1's second stage finds the factor 30586418411057 of 2^250013 - 1.
job: mersenne
output: out/pm1
exponents: [250013]
pm1:
  b1: 10_000     # every prime power in k, where the factor is 2kp + 1, is at most this
  b2: 2_000_000  # but for one prime up to this
