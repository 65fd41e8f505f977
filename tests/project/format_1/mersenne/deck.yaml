job: mersenne
output: out
exponents: {worktodo: worktodo.txt}
test: {proof_power: 2}
