kind: gaussian-network
version: 1
domains: { Diet: observed, Chick: { members: observed, within: Diet }, Row: rows }
inputs: ["Day(Chick,Row)"]
variables:
  feed(Diet): { variance: { fit: 1 } }
  base(Chick): { variance: { fit: 1 } }
  weight(Chick,Row):
    intercept: { fit: 0 }
    variance: { fit: 1 }
    parents: { Day: { fit: 0 }, feed: 1, base: 1 }
