import { seededRandom } from "@liftpgm/core";
import { gaussianMixture } from "@liftpgm/gmm-approx";
import { drawColumns, type MixtureShape, randomMixture } from "@liftpgm/reference/mixture";
import { agree } from "../../harness/agreement";
import type { Job } from "../../harness/job";
import { runPeer } from "../../harness/peers";
import { type Timing, time, timeAsync } from "../../harness/timing";
import { evidenceOf, flatModel, joined, NUMPY, tableOf } from "./data";

interface Predictions {
  gmr: Timing;
  gmrMeans: number[];
  numpy: Timing;
  numpyMeans: number[];
}

const EPSILON = 0.01;

export const gmmQuery: Job = {
  name: "gmm-query",
  work: "one joint query at ε = 0.01 with half the variables observed, factorisation included",
  baseline: "gmr",
  target: 20,
  peers: ["gmr", "numpy"],
  run(context) {
    const sizes = context.full
      ? [
          [1250, 50],
          [250, 250],
        ]
      : [[1250, 50]];
    for (const [components, size] of sizes) {
      const random = seededRandom(context.seed);
      const model = randomMixture({ components, size, layout: "separated" }, random);
      const columns = drawColumns(model, { rows: 1, size: size / 2 }, random);
      const [mixture, evidence, terms] = [
        gaussianMixture(model),
        evidenceOf(model, columns, 0),
        model.variables.slice(size / 2),
      ];
      const query = (epsilon?: number): number[] =>
        mixture
          .condition(evidence, { epsilon })
          .joint(terms)
          .answers.map(({ mean }) => mean);
      const [ours, exact] = [time(() => query(EPSILON)), time(() => query())];
      const input = { ...flatModel(model), x: joined(columns), epsilon: EPSILON };
      const peer = runPeer<Predictions>(context, "mixture.py", "query", input);
      context.record({
        label: `${components} components × ${size} variables`,
        ours,
        baseline: peer.gmr,
        others: { [NUMPY]: peer.numpy, "liftpgm, exact": exact },
        agreement: agree([...exact.value, ...ours.value], [...peer.gmrMeans, ...peer.numpyMeans]),
      });
    }
  },
};

function rowsJob(layout: MixtureShape["layout"], target: number): Job {
  return {
    name: `gmm-rows-${layout}`,
    work: `the means of half the variables from the others in each row, with ${layout} components`,
    baseline: "gmr",
    target,
    peers: ["gmr", "numpy"],
    run(context) {
      const sizes = context.full
        ? [
            [64, 16, 1e5],
            [256, 64, 1e5],
          ]
        : [[64, 16, 3e4]];
      for (const [components, size, rows] of sizes) {
        const random = seededRandom(context.seed);
        const model = randomMixture({ components, size, layout }, random);
        const columns = drawColumns(model, { rows, size: size / 2 }, random);
        const [mixture, table, terms] = [
          gaussianMixture(model),
          tableOf(model, columns),
          model.variables.slice(size / 2),
        ];
        const ours = time(() => mixture.predict(table, terms)[terms.length - 1]);
        const withVariances = time(() => mixture.batch(table, terms).answers[terms.length - 1].means);
        const input = { ...flatModel(model), columns: joined(columns), observed: size / 2 };
        const peer = runPeer<Predictions>(context, "mixture.py", "rows", input);
        agree(withVariances.value, peer.numpyMeans);
        context.record({
          label: `${components} components × ${size} variables, ${rows} rows`,
          ours,
          baseline: peer.gmr,
          others: { [NUMPY]: peer.numpy, "liftpgm, with variances": withVariances },
          agreement: agree(ours.value, peer.gmrMeans),
        });
      }
    },
  };
}

export const gmmRowsSeparated: Job = rowsJob("separated", 10);
export const gmmRowsOverlapping: Job = rowsJob("overlapping", 6);

export const gmmEm: Job = {
  name: "gmm-em",
  work: "a fit of one EM iteration and the final likelihood, 16 components × 16 variables",
  baseline: "scikit-learn",
  target: 2,
  peers: ["scikit-learn", "numpy"],
  async run(context) {
    const rows = context.full ? 1e5 : 3e4;
    const free = (numbers: number[]): { fit: number }[] => numbers.map((fit) => ({ fit }));
    for (const layout of ["separated", "overlapping"] as const) {
      const random = seededRandom(context.seed);
      const model = randomMixture({ components: 16, size: 16, layout }, random);
      const columns = drawColumns(model, { rows }, random);
      const start = gaussianMixture({
        ...model,
        weights: free(model.weights),
        means: model.means.map(free),
        covariances: model.covariances.map((covariance) => covariance.map(free)),
      });
      const ours = await timeAsync(() => start.fit(tableOf(model, columns), { maxIterations: 1 }));
      const peer = runPeer<{
        sklearn: Timing;
        sklearnCovariances: number[];
        numpy: Timing;
        numpyCovariances: number[];
      }>(context, "mixture.py", "em", { ...flatModel(model), columns: joined(columns) });
      const covariances = ours.value.model.covariances.flat(2);
      agree(covariances, peer.numpyCovariances);
      context.record({
        label: `${layout}, ${rows} rows`,
        ours,
        baseline: peer.sklearn,
        others: { [NUMPY]: peer.numpy },
        agreement: agree(covariances, peer.sklearnCovariances),
      });
    }
  },
};
