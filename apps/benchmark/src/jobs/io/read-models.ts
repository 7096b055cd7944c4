import { loadModel, MODEL_FORMATS, writeModel } from "@liftpgm/io";
import { agree } from "../../harness/agreement";
import type { Job } from "../../harness/job";
import { timeAsync } from "../../harness/timing";

const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/** In every format: a chain in which the first variable is true with probability 3/4, and says nothing of the next. */
async function chainFiles(size: number): Promise<Record<string, string>> {
  const links = range(size - 1);
  const model = {
    kind: "parfactor-model",
    version: 1,
    variables: Object.fromEntries(range(size).map((i) => [`x${i}`, [false, true]])),
    factors: [
      { over: "x0", child: "x0", table: [0.25, 0.75] },
      ...links.map((i) => ({ over: `x${i}, x${i + 1}`, child: `x${i + 1}`, table: [0.5, 0.5, 0.5, 0.5] })),
    ],
  };
  const written = await Promise.all(MODEL_FORMATS.map(async (format) => [format, await writeModel(model, format)]));
  const mln = [...range(size).map((i) => `x${i}`), `${Math.log(3)} x0`, ...links.map((i) => `0 x${i} => x${i + 1}`)];
  const blog = [
    ...range(size).map((i) => `random Boolean x${i};`),
    "factor MultiArrayPotential[[3, 1]](x0);",
    ...links.map((i) => `factor MultiArrayPotential[[1, 1, 1, 1]](x${i}, x${i + 1});`),
  ];
  return { ...Object.fromEntries(written), mln: mln.join("\n"), blog: blog.join("\n") };
}

export const readModels: Job = {
  name: "read-models",
  work: "a chain of discrete variables from text in each model format, checked and compiled",
  baseline: "none",
  sizeLabel: "variables",
  async run(context) {
    for (const size of context.full ? [1000, 10_000] : [1000]) {
      for (const [format, text] of Object.entries(await chainFiles(size))) {
        const ours = await timeAsync(() => loadModel({ name: `chain.${format}`, text }));
        const answer = ours.value.compiled.condition().marginal(format === "uai" ? "0" : "x0");
        const probability = "values" in answer ? answer.probabilities[format === "uai" ? "1" : "true"] : Number.NaN;
        context.record({ label: `${format}, ${size}`, plot: format, size, ours, agreement: agree(probability, 0.75) });
      }
    }
  },
};
