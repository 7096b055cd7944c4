kind: parfactor-model
version: 1
domains:
  Employee: 50000
variables:
  Keen(Employee): [false, true]
  Trained(Employee): [false, true]
  Promoted(Employee): [false, true]
factors:
  - { over: Keen(E), child: Keen(E), table: [0.7, 0.3] }
  # The keen sign up for training.
  - over: Keen(E), Trained(E)
    child: Trained(E)
    table: [0.9, 0.1, 0.2, 0.8]
  # Keenness adds 40 points to the chance of promotion, and training adds 5.
  - over: Keen(E), Trained(E), Promoted(E)
    child: Promoted(E)
    table: [0.9, 0.1, 0.85, 0.15, 0.5, 0.5, 0.45, 0.55]
