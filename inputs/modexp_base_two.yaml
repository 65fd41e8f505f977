# 2^p modulo a million odd numbers of 64 bits. A result of 1 would be a factor of 2^p - 1.
job: modexp
output: out/modexp_base_two
base: 2                 # a value here stands for a whole column
exponent: 138_000_013
input: {random: {count: 1e6, bits: 64, seed: 1}}
