import { seededRandom } from "@liftpgm/core";
import { type DynamicNetworkModel, dynamicNetwork } from "@liftpgm/dgbn-gp";
import { wanderingValues, wholeTimes } from "@liftpgm/reference/series-generators";
import { agree } from "../../harness/agreement";
import type { Job } from "../../harness/job";
import { runPeer } from "../../harness/peers";
import { type Timing, time } from "../../harness/timing";
import { thinned } from "./thinned";

export const VARIANCES = { noise: 1, level: 0.2, slope: 1e-4, season: 1e-3, initial: 1e4 } as const;
const initial = { variance: VARIANCES.initial };
const HEADER = { kind: "dynamic-network", version: 1 } as const;

export const LOCAL_LEVEL: DynamicNetworkModel = {
  ...HEADER,
  variables: {
    level: { variance: VARIANCES.level, previous: { level: 1 }, initial },
    y: { variance: VARIANCES.noise, parents: { level: 1 } },
  },
};

const TREND = {
  level: { variance: VARIANCES.level, previous: { level: 1, slope: 1 }, initial },
  slope: { variance: VARIANCES.slope, previous: { slope: 1 }, initial },
};

export const seriesSeasonal: Job = {
  name: "series-seasonal",
  work: "smoothing ten years of hourly data, with a trend and six harmonics each of a daily and a weekly season",
  baseline: "statsmodels' UnobservedComponents",
  target: 1,
  memoryLimit: 2 ** 30,
  peers: ["statsmodels"],
  run(context) {
    const hours = 8766 * (context.full ? 10 : 1);
    const y = wanderingValues(seededRandom(context.seed), hours, 0.1).map(
      (value, hour) => value + 3 * Math.sin((2 * Math.PI * hour) / 24) + (hour % 168 < 120 ? 2 : 0),
    );
    const seasons = [24, 168].map((period) => ({ period, harmonics: 6 }));
    const [daily, weekly] = seasons.map((seasonal) => ({ seasonal, variance: VARIANCES.season, initial }));
    const network = dynamicNetwork({
      ...HEADER,
      variables: {
        ...TREND,
        daily,
        weekly,
        y: { variance: VARIANCES.noise, parents: { level: 1, daily: 1, weekly: 1 } },
      },
    });
    const table = { columns: { time: wholeTimes(hours), y } };
    const ours = time(() => network.condition(table).moments(["level(*)", "slope(*)", "daily(*)", "weekly(*)"]));
    const { noise, level, slope, season } = VARIANCES;
    const peer = runPeer<{ timing: Timing; moments: number[] }>(context, "series.py", "seasonal", {
      y,
      seasons,
      variances: [noise, level, slope, season, season],
      initialVariance: VARIANCES.initial,
    });
    const levels = { means: ours.value.means.subarray(0, hours), variances: ours.value.variances.subarray(0, hours) };
    // statsmodels subtracts variances, which costs it digits while the prior is vague.
    const agreement = agree(thinned(levels, hours), peer.moments, 1e-4);
    context.record({ label: `${hours} hours, 26 states`, ours, baseline: peer.timing, agreement });
  },
};

export const seriesMany: Job = {
  name: "series-many",
  work: "smoothing 10,000 series of 100 steps, from interleaved rows",
  baseline: "2 × our time for one series of 1,000,000 steps",
  target: 1,
  run({ seed, full, record }) {
    const [count, steps] = [full ? 10_000 : 3000, 100];
    const y = wanderingValues(seededRandom(seed), count * steps, 0.1);
    const single = { columns: { time: wholeTimes(y.length), y } };
    const site = {
      labels: Array.from({ length: count }, (_, i) => `s${i}`),
      codes: Int32Array.from(y, (_, row) => row % count),
    };
    const many = { columns: { site, time: single.columns.time.map((row) => Math.floor(row / count)), y } };
    const models = {
      "local level": LOCAL_LEVEL,
      "local linear trend": { ...HEADER, variables: { ...LOCAL_LEVEL.variables, ...TREND } },
    };
    for (const [label, model] of Object.entries(models)) {
      const [one, several] = [dynamicNetwork(model), dynamicNetwork({ ...model, by: ["site"] })];
      const baseline = time(() => one.condition(single).moments(["level(*)"]));
      const ours = time(() => several.condition(many).moments(["level(*,*)"]));
      const alone = one.condition({
        columns: { time: wholeTimes(steps), y: y.filter((_, row) => row % count === count - 1) },
      });
      const agreement = agree(ours.value.means.subarray(-steps), alone.moments(["level(*)"]).means);
      record({ label, ours, baseline, allowance: 2, agreement });
    }
  },
};
