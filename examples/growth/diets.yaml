kind: gaussian-network
version: 1
domains: { Diet: observed, Chick: { members: observed, within: Diet }, Row: rows }
inputs: ["Day(Chick,Row)"]
variables:
  feed(Diet): { fixed: { barley: 0, "*": { fit: 0 } } }
  base(Chick): { variance: { fit: 1 } }
  growth(Chick): { variance: { fit: 1 }, parents: { base: { fit: 0 } } }
  weight(Chick,Row):
    intercept: { fit: 0 }
    variance: { fit: 1 }
    parents: { Day: { fit: 0 }, feed: 1, base: 1, growth: { times: Day } }
