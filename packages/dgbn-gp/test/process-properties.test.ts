import { conditionExactly, toNumber } from "@liftpgm/reference/series-exact";
import { oneOf, randomKernel, randomNetwork } from "@liftpgm/reference/series-generators";
import { kernelValue, processJoint } from "@liftpgm/reference/series-kernels";
import { unroll } from "@liftpgm/reference/series-unrolled";
import { expect, test } from "vitest";
import { hiddenMarkovKernel, type Kernel, kernelFunction, markovChainKernel, twoSliceKernel } from "../src";
import { expectAgreement, expectAllClose, expectClose, forSeeds, network, process } from "./support";

const hasNoStateSpace = (kernel: object) => /squaredExponential|"period":[\d.]+}/.test(JSON.stringify(kernel));
/** The same kernel, on the dense route. */
const densely = (kernel: Kernel): Kernel => ({
  sum: [kernel, { squaredExponential: { variance: 0, lengthscale: 1 } }],
});

test.each([
  [9, true, 60],
  [50, false, 30],
])("processes on %i unsorted and repeated times agree with the kernel matrix", async (count, dense, runs) => {
  await forSeeds(runs, (random) => {
    const kernel = randomKernel(random, dense);
    const time = Array.from({ length: count }, () => 12 * random.uniform());
    time.push(time[0], time[1] + 1e-9);
    const y = time.map(random.normal);
    const asked = [time[2], 0, 12 * random.uniform(), 15];
    const posterior = process({ kernel, mean: 0.5, noise: 0.25 }).condition({ columns: { time, y } });
    expect(posterior.plan.method).toBe(hasNoStateSpace(kernel) ? "dense" : "kalman");
    const observed = time.map((t, row) => [t, y[row]] as const);
    expectAgreement(
      posterior,
      asked.map((t) => `y(${t})`),
      conditionExactly(processJoint(kernel, 0.5), observed, asked, 0.25),
      1e-8,
    );
    const earlier = conditionExactly(
      processJoint(kernel, 0.5),
      observed.filter(([t]) => t <= time[2]),
      [time[2]],
      0.25,
    );
    expectClose(posterior.filtered([`y(${time[2]})`]).means[0], earlier.means[0], 1e-8);
  });
});

test.each([
  [0, { variance: 1, offsetVariance: 1e12 }],
  [2000, { variance: 1e4, offsetVariance: 1e7 }],
  [1.7e9, { variance: 1e-6, offsetVariance: 1 }],
])("from time %d, the kernel matrix keeps its digits beside the line %j", (start, linear) => {
  const kernel = { sum: [{ linear }, { matern32: { variance: 1, lengthscale: 2 } }, { linear: { variance: 1e-9 } }] };
  const time = Array.from({ length: 40 }, (_, i) => start + i / 4);
  const terms = [-1, 3.1, 12].map((t) => `y(${start + t})`);
  const derived = { rise: { [terms[2]]: 1, [terms[0]]: -2 } };
  const [filtered, factored] = [kernel, densely(kernel)].map((form) =>
    process({ kernel: form, noise: 0.01, derived }).condition({ columns: { time, y: time.map(Math.sin) } }),
  );
  const { answers, covariance } = filtered.joint([...terms, "rise"]);
  const expected = {
    means: answers.map(({ mean }) => mean),
    covariance: covariance as number[][],
    logLikelihood: filtered.logLikelihood,
  };
  expectAgreement(factored, [...terms, "rise"], expected, 1e-7);
  const [got, wanted] = [factored, filtered].map((posterior) => posterior.filtered(terms).variances);
  expectAllClose(got, wanted, 1e-7);
});

test("a kernel of many states is filtered if it is too vague for the kernel matrix", () => {
  const methods = [1, 1e12].map((variance) => {
    const periodic = { variance, lengthscale: 1, period: 365, harmonics: 200 };
    const time = Array.from({ length: 300 }, (_, i) => i);
    return process({ kernel: { periodic }, noise: 1 }).explain({ columns: { time, y: time } }).method;
  });
  expect(methods).toEqual(["dense", "kalman"]);
});

test("kernel functions follow their formulas", async () => {
  await forSeeds(100, (random) => {
    const kernel = randomKernel(random, true);
    const s = 20 * random.uniform();
    const t = oneOf(random, [s, 20 * random.uniform()]);
    expectClose(kernelFunction(kernel)(s, t), kernelValue(kernel, s, t), 1e-11);
  });
});

test("a network's mean function and kernel are those of the unrolled network", async () => {
  await forSeeds(40, (random) => {
    const variables = randomNetwork(random);
    const [ground, converted] = [unroll(variables), network({ variables }).toProcess()];
    const [a, b] = [0, 0].map(() => oneOf(random, Object.keys(variables)));
    const [s, t] = [0, 0].map(() => oneOf(random, [0, 1, 2, 7]));
    expectClose(converted.mean(a, s), toNumber(ground.mean(ground.term(a, s))));
    expectClose(converted.covariance(a, s, b, t), toNumber(ground.covariance(ground.term(a, s), ground.term(b, t))));
    expectClose(
      kernelFunction(converted.kernel(a))(s, t),
      toNumber(ground.covariance(ground.term(a, s), ground.term(a, t))),
    );
  });
});

test("a network's variable as a factor of a larger kernel gives the same on both routes", async () => {
  await forSeeds(15, (random) => {
    const term = network({ variables: randomNetwork(random) })
      .toProcess()
      .kernel("y");
    const kernel = { sum: [{ product: [term, randomKernel(random, false, 0)] }, randomKernel(random, false, 0)] };
    const time = Array.from({ length: oneOf(random, [8, 50]) }, () => Math.floor(14 * random.uniform()));
    const table = { columns: { time, y: time.map(random.normal) } };
    const [filtered, factored] = [kernel, densely(kernel)].map((form) =>
      process({ kernel: form, noise: 0.5 }).condition(table),
    );
    expect([filtered.plan.method, factored.plan.method]).toEqual(["kalman", "dense"]);
    const terms = ["y(0)", "y(5)", "y(16)"];
    const { answers, covariance } = factored.joint(terms);
    const expected = {
      means: answers.map(({ mean }) => mean),
      covariance: covariance as number[][],
      logLikelihood: factored.logLikelihood,
    };
    expectAgreement(filtered, terms, expected, 1e-7);
  });
});

test("the three kernels of Hartwig's chapter 4 are the covariances of their networks", async () => {
  await forSeeds(30, (random) => {
    const [s, t] = [0, 0].map(() => Math.floor(6 * random.uniform()));
    const chain = { variance: 1.5, weight: oneOf(random, [0, 0.8, 1, -1, 1.2, -0.7]) };
    const hmm = unroll({
      hidden: { variance: 1.5, previous: { hidden: chain.weight } },
      observed: { variance: 0.3, parents: { hidden: 2.5 } },
    });
    const [a, b] = [0, 0].map(() => oneOf(random, ["hidden", "observed"] as const));
    expectClose(markovChainKernel(chain)(s, t), toNumber(hmm.covariance(hmm.term("hidden", s), hmm.term("hidden", t))));
    const kernel = hiddenMarkovKernel({ ...chain, emissionWeight: 2.5, emissionVariance: 0.3 });
    expectClose(kernel(a, s, b, t), toNumber(hmm.covariance(hmm.term(a, s), hmm.term(b, t))));
    const slices = unroll({
      u: { variance: 1, previous: { u: 0.7, v: -0.2 } },
      v: { variance: 2, previous: { u: 0.4 } },
    });
    const twoSlice = twoSliceKernel({
      weights: [
        [0.7, 0.4],
        [-0.2, 0],
      ],
      variances: [1, 2],
    });
    expectClose(twoSlice(0, s, 1, t), toNumber(slices.covariance(slices.term("u", s), slices.term("v", t))));
  });
});

test("dense samples have the posterior's covariance, for series and sums too", () => {
  const kernel = { squaredExponential: { variance: 2, lengthscale: 1.5 } };
  const derived = { gap: { "y(p,1)": 1, "y(q,1)": -1 } };
  const posterior = process({ kernel, noise: 0.1, by: ["site"], derived }).condition({ "y(p,0)": 1, "y(q,3)": -1 });
  const terms = ["y(p,1)", "y(p,2)", "gap"];
  const { answers, covariance = [] } = posterior.joint(terms);
  expectClose(answers[2].variance, answers[0].variance + posterior.marginal("y(q,1)").variance);
  const columns = posterior.sample(terms, { count: 20000 }).columns as Float64Array[];
  for (const j of [0, 1, 2]) {
    const moment = columns[0].reduce((sum, x, k) => sum + (x - answers[0].mean) * (columns[j][k] - answers[j].mean), 0);
    expectClose(moment / 20000, covariance[0][j], 0.05);
  }
});
