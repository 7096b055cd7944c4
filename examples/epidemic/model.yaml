kind: parfactor-model
version: 1
domains:
  Person: 1000000
  Drug: [aspirin, ibuprofen]
  Disaster: [flood, quake]
  Accident: [spill, leak]
variables:
  Epid: [false, true]
  Nat(Disaster): [false, true]
  Man(Accident): [false, true]
  Travel(Person): [false, true]
  Sick(Person): [false, true]
  Severe(Person): [false, true]
  Treat(Person,Drug): [false, true]
selectors:
  DoE: { values: [false, true], prior: [0.99, 0.01] } # suppose an epidemic, whatever its causes
  Ban: { values: [false, true], prior: [0.8, 0.2] } # travel is banned
  Treating: { values: [false, true], prior: [0.5, 0.5] } # the sick are offered drugs
factors:
  # Natural and man-made disasters make an epidemic likelier.
  - { over: Nat(D), table: [19, 1] }
  - { over: Man(W), table: [49, 1] }
  - over: Epid, Nat(D), Man(W)
    when: DoE = false
    table: [1, 1, 1, 1, 0.45, 0.8, 0.9, 1.5]
  - { over: Epid, when: DoE = true, table: [0, 1] }

  - { over: Travel(X), child: Travel(X), when: Ban = false, table: [0.7, 0.3] }
  - { over: Travel(X), child: Travel(X), when: Ban = true, table: [0.98, 0.02] }
  - over: Epid, Travel(X), Sick(X)
    child: Sick(X)
    table: [0.98, 0.02, 0.96, 0.04, 0.85, 0.15, 0.5, 0.5]

  - over: Sick(X), Treat(X,M)
    child: Treat(X,M)
    when: Treating = true
    table: [0.97, 0.03, 0.4, 0.6]
  - over: Treat(X,M)
    child: Treat(X,M)
    when: Treating = false
    table: [0.97, 0.03]
  - over: Sick(X), Severe(X)
    child: Severe(X)
    when: Treating = true
    table: [1, 0, 0.96, 0.04]
  - over: Sick(X), Severe(X)
    child: Severe(X)
    when: Treating = false
    table: [1, 0, 0.88, 0.12]
