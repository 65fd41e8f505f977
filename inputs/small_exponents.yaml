# Many small tests in shared launches, which is how a GPU is filled below p = 20 million.
job: mersenne
output: out/small_exponents
exponents: {from: 86_000, to: 87_000}
trial_factor: {to_bits: 45}
test: {method: lucas_lehmer}   # finds M86243
at_once: 64                    # optional: a GPU chooses for itself
