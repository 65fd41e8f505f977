# Whether anything is left to find in M2699: without these factors, it is a probable prime.
job: mersenne
output: out/cofactor
exponents: [2699]
known_factors: [5399, 307687, 1187561, 7570504839257, 1987104667810711]
test: {method: prp}   # the verdict is in /tests/status
