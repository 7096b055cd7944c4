kind: parfactor-model
version: 1
domains:
  Voter: observed
variables:
  Party(Voter): [democrat, independent, republican]
  View(Voter): [liberal, moderate, conservative]
  Vote(Voter): [Clinton, Dole]
factors:
  - over: Party(X)
    child: Party(X)
    table: [0.408, 0.246, 0.346]
  - over: Party(X), View(X)
    child: View(X)
    table: [
      0.51, 0.301, 0.189,
      0.218, 0.395, 0.387,
      0.06, 0.157, 0.783]
  - over: Party(X), View(X), Vote(X)
    child: Vote(X)
    table: [
      0.98, 0.02,
      0.967, 0.033,
      0.842, 0.158,
      0.889, 0.111,
      0.625, 0.375,
      0.447, 0.553,
      0.364, 0.636,
      0.185, 0.815,
      0.061, 0.939]
