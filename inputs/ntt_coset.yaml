# Columns of a trace, evaluated on a coset as a STARK prover would.
job: ntt
output: out/ntt_coset
field: goldilocks      # or babybear, bls12_381_fr, bls12_381_g1
operation: forward
coset: 7               # the values at 7 * w^j
order: bit_reversed    # needs no second array
input: {random: {count: 16, length: 65536, seed: 1}}
