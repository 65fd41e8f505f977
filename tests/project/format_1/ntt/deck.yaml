job: ntt
output: out
field: {modulus: 17, generator: 3}
operation: forward
input: {file: rows.txt}
