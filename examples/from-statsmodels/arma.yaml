kind: dynamic-network
version: 1
time: { start: 1000 }
variables:
  shock: { variance: 19900 }
  flow: { mean: 920, variance: 0, parents: { shock: 1 }, previous: { flow: 0.86, shock: -0.52 } }
