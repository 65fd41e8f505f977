# Commitments, versioned hashes and cell proofs for some random blobs, under a setup for tests.
# For real blobs, use the two lines in comments instead; docs/kzg.md says where to get the setup.
job: kzg
output: out/blob_proofs
setup: {insecure_secret: 12345, custom: true}  # setup: {file: trusted_setup.txt}
blobs: {random: {count: 4}}                    # blobs: {file: archive/}
compute: [commitments, versioned_hashes, cell_proofs]
on_invalid: stop  # or skip
