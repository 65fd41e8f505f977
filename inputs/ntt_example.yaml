# The textbook transform: [1, 2, 3, 4] modulo 17 gives [10, 6, 15, 7].
# `cyclotome export out/ntt_example --format csv` prints it.
job: ntt
output: out/ntt_example
field: {modulus: 17, generator: 3}   # any odd prime below 2^128; the generator is optional
operation: forward                   # or inverse, convolve, square, bit_reverse
input: {values: [[1, 2, 3, 4]]}      # or {file: a.h5, dataset: /a}, or a text file
