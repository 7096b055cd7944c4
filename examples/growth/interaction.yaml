kind: gaussian-network
version: 1
domains: { Diet: observed, Chick: { members: observed, within: Diet }, Row: rows }
inputs: ["Day(Chick,Row)"]
variables:
  gain(Diet): { fixed: { "*": { fit: 0 } } }
  base(Chick): { variance: { fit: 1 } }
  weight(Chick,Row):
    intercept: { fit: 0 }
    variance: { fit: 1 }
    parents: { gain: { times: Day }, base: 1 }
