kind: dynamic-network
version: 1
time: { start: 1958-03-29, step: week }
variables:
  level: { variance: 0.02, previous: { level: 1, slope: 1 }, initial: { variance: 1.0e5 } }
  slope: { variance: 1.0e-7, previous: { slope: 1 }, initial: { variance: 1.0e5 } }
  season: { seasonal: { period: 52.1775, harmonics: 2 }, variance: 1.0e-5, initial: { variance: 1.0e5 } }
  co2: { variance: 0.09, parents: { level: 1, season: 1 } }
