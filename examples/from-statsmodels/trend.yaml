kind: dynamic-network
version: 1
time: { start: 1871 }
variables:
  level: { variance: 1400, previous: { level: 1, slope: 1 }, initial: { variance: 1.0e7 } }
  slope: { variance: 1, previous: { slope: 1 }, initial: { variance: 1.0e7 } }
  flow: { variance: 15000, parents: { level: 1 } }
