kind: gaussian-mixture
version: 1
variables: [billLength, billDepth, flipperLength, mass]
components: [1, 2, 3, 4, 5]
data: { ignore: [species, island, sex] }
