kind: dynamic-network
version: 1
time: { start: 1871 }
inputs: [after]
variables:
  level: { variance: 100, previous: { level: 1 }, initial: { variance: 1.0e7 } }
  flow: { variance: 16000, parents: { level: 1, after: -250 } }
