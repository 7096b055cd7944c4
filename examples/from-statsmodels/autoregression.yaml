kind: dynamic-network
version: 1
time: { start: 1000 }
variables:
  flow: { mean: 920, variance: 20000, previous: { flow: 0.4, lag: 0.2 } }
  lag: { variance: 0, previous: { flow: 1 } }
