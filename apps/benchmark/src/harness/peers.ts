import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { JobContext } from "./job";
import { fromRoot } from "./paths";
import { REPEAT_RULE, summarise } from "./timing";

const PEERS = {
  numpy: { python: "numpy" },
  scipy: { python: "scipy" },
  pandas: { python: "pandas" },
  statsmodels: { python: "statsmodels" },
  "scikit-learn": { python: "sklearn" },
  celerite2: { python: "celerite2" },
  pyAgrum: { python: "pyagrum" },
  gmr: { python: "gmr" },
  lme4: { r: "lme4" },
  "ml-matrix": { npm: "ml-matrix" },
  bayesjs: { npm: "bayesjs" },
  "kalman-filter": { npm: "kalman-filter" },
} as const;
export type PeerName = keyof typeof PEERS;

const ONE_THREAD = {
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
  R_DATATABLE_NUM_THREADS: "1",
};

/** Runs a program of the peers' environment if there is one, else from the PATH. */
function runProgram(name: "python3" | "Rscript", args: readonly string[], cwd?: string) {
  const environment = process.env.LIFTPGM_PEERS ?? fromRoot(".peers");
  const isNamed = process.env.LIFTPGM_PEERS !== undefined || existsSync(environment);
  return spawnSync(isNamed ? join(environment, "bin", name) : name, args, {
    cwd,
    encoding: "utf8",
    env: { ...process.env, ...ONE_THREAD, PYTHONDONTWRITEBYTECODE: "1" },
  });
}

const versions = new Map<PeerName, string | undefined>();

function findVersion(peer: (typeof PEERS)[PeerName]): string | undefined {
  if ("npm" in peer)
    return JSON.parse(readFileSync(fromRoot(`apps/benchmark/node_modules/${peer.npm}/package.json`), "utf8")).version;
  const { status, stdout } =
    "python" in peer
      ? runProgram("python3", ["-c", `import ${peer.python}; print(${peer.python}.__version__)`])
      : runProgram("Rscript", [
          "-e",
          `library(jsonlite); library(data.table); cat(format(packageVersion("${peer.r}")))`,
        ]);
  return status === 0 ? stdout.trim() : undefined;
}

/** Undefined if the peer isn't installed. */
export function peerVersion(name: PeerName): string | undefined {
  if (!versions.has(name)) versions.set(name, findVersion(PEERS[name]));
  return versions.get(name);
}

/**
 * Calls the function `task` of a script in apps/benchmark/peers, in the scratch folder, with `input` as its named
 * arguments. A `Float64Array` or `Int32Array` arrives as a flat array. What the script's `measure` returns comes
 * back as a `Timing`, wherever it stands in the result.
 */
export function runPeer<Result>({ scratch }: JobContext, script: string, task: string, input: object): Result {
  let arrays = 0;
  const request = JSON.stringify({ task, input, rule: REPEAT_RULE }, (_, value: unknown) => {
    if (!(value instanceof Float64Array || value instanceof Int32Array)) return value;
    const file = `array-${arrays++}`;
    writeFileSync(join(scratch, file), value);
    return { arrayFile: file, type: value instanceof Int32Array ? "int32" : "float64", length: value.length };
  });
  writeFileSync(join(scratch, "request.json"), request);
  const path = fromRoot(`apps/benchmark/peers/${script}`);
  const run = script.endsWith(".R")
    ? runProgram("Rscript", [fromRoot("apps/benchmark/peers/harness.R"), path], scratch)
    : runProgram("python3", [fromRoot("apps/benchmark/peers/harness.py"), path], scratch);
  if (run.status !== 0) throw new Error(`${script} ${task} failed: ${run.error?.message ?? run.stderr}`);
  return JSON.parse(readFileSync(join(scratch, "response.json"), "utf8"), (_, value) =>
    value?.sampleSeconds ? summarise(value.sampleSeconds, value.peakBytes) : value,
  );
}
