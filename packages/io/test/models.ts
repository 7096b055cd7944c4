/** A small model of each kind, with a table and a term to query. */
export const SAMPLES = {
  "gaussian-network": {
    model: `kind: gaussian-network
version: 1
domains: { Batch: observed, Row: rows }
variables:
  Effect(Batch): { variance: 4 }
  Yield(Batch,Row): { mean: 10, variance: 4, parents: { Effect: 1 } }
`,
    table: "Batch,Yield\n007,12\n=cmd(),9.5\n=cmd(),NA\n",
    term: "Effect(*)",
  },
  "parfactor-model": {
    model: `kind: parfactor-model
version: 1
domains: { Person: 100 }
variables: { Epid: [false, true], Sick(Person): [false, true] }
factors:
  - { over: "Epid, Sick(X)", table: [0.9, 0.1, 0.6, 0.4] }
`,
    table: "Person,Sick\nann,TRUE\nbob,false\n",
    term: "Epid",
  },
  "dynamic-network": {
    model: `kind: dynamic-network
version: 1
time: { start: 2024-03-01, step: day }
variables:
  level: { intercept: 0, variance: 1, previous: { level: 1 } }
  y: { intercept: 0, variance: 1, parents: { level: 1 } }
`,
    table: "time,y\n2024-03-01,1.5\n2024-03-04,2\n",
    term: "level(*)",
  },
  "gaussian-process": {
    model: `kind: gaussian-process
version: 1
variable: y
noise: 0.1
kernel: { sum: [{ matern32: { variance: 1, lengthscale: 2 } }, { matern12: { variance: 1, lengthscale: 9 } }] }
`,
    table: "time,y\n0,1.5\n2.5,2\n",
    term: "y(1)",
  },
  "gaussian-mixture": {
    model: `kind: gaussian-mixture
version: 1
variables: [height, weight]
weights: [0.4, 0.6]
means: [[165, 60], [180, 82]]
covariances: [[[40, 20], [20, 60]], [[45, 25], [25, 90]]]
`,
    table: "name;height\n=cmd();170,5\n;\nbob;158\n",
    term: "weight",
  },
  "hybrid-network": {
    model: `kind: hybrid-network
version: 1
variables:
  Smoker: { values: [no, yes], table: [0.7, 0.3] }
  Pressure: { given: [Smoker], cases: [{ intercept: 100, variance: 80 }, { intercept: 110, variance: 95 }] }
`,
    table: "Pressure\n120\n95\n",
    term: "Smoker",
  },
};

export const inputOf = ({ model, table }) => ({
  model: { name: "m.yaml", text: model },
  evidence: table ? [{ name: "t.csv", text: table }] : [],
});
