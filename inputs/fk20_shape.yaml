# FK20 in the shape of FK20-CUDA (lCardosoSantos/FK20-CUDA), with its public test secret.
job: kzg
output: out/fk20_shape
setup: {insecure_secret: 1927409816240961209460912649124}
polynomials: {random: {count: 2, length: 4096, seed: 1}}
cell_size: 16
generator: 5
order: natural
