kind: gaussian-network
version: 1
domains: { Chick: observed, Row: rows }
inputs: ["Day(Chick,Row)"]
variables:
  base(Chick): { variance: { fit: 1 } }
  growth(Chick): { variance: { fit: 1 } }
  weight(Chick,Row):
    intercept: { fit: 0 }
    variance: { fit: 1 }
    parents: { Day: { fit: 0 }, base: 1, growth: { times: Day } }
