# Products modulo X^256 + 1 and 8380417, the ring of ML-DSA.
job: ntt
output: out/ntt_negacyclic
field: {modulus: 8380417}
operation: convolve
wrap: negacyclic
input: {random: {count: 1000, length: 256, seed: 1}}
other: {random: {count: 1000, length: 256, seed: 2}}   # or one row for all
