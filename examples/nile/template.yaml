kind: dynamic-network
version: 1
time: { start: 1871, step: 1 }
variables:
  level: { variance: { fit: 1000 }, previous: { level: 1 }, initial: { mean: 1000, variance: 1.0e7 } }
  flow: { variance: { fit: 10000 }, parents: { level: 1 } }
