kind: dynamic-network
version: 1
time: { start: 1871, step: 1 }
variables:
  level: { variance: 1469.1, previous: { level: 1 }, initial: { mean: 1000, variance: 1.0e7 } }
  flow: { variance: 15099, parents: { level: 1 } }
derived:
  drop: { level(1900): 1, level(1897): -1 }
