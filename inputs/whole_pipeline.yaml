# From sieve to proof, among exponents small enough for a laptop. 2^21701 - 1 is prime.
#   build/cyclotome check inputs/whole_pipeline.yaml
#   build/cyclotome verify out/whole_pipeline/proof/21701-4.proof
# With no step named, trial factoring, P-1 and PRP each go as deep as pays on this device.
job: mersenne
output: out/whole_pipeline
exponents: {from: 21_500, to: 21_900}
disk_limit: 1GB  # proofs take a lower power if they must
