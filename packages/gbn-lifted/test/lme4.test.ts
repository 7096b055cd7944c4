import {
  CROSSED_TEMPLATE,
  crossedData,
  GROUPED_TEMPLATE,
  groupedData,
  SLOPE_TEMPLATE,
  slopeData,
} from "@liftpgm/reference/gaussian-data";
import { describe, expect, test } from "vitest";
import { gaussianNetwork } from "../src";
import { CompiledNetwork } from "../src/network";
import { expectClose, ROUTES } from "./support";

const { "base(Group)": base, "y(Group,Row)": y } = SLOPE_TEMPLATE.variables;
const COVARIATE = {
  ...SLOPE_TEMPLATE,
  variables: { "base(Group)": base, "y(Group,Row)": { ...y, parents: { x: { fit: 0 }, base: 1 } } },
};
const UNCORRELATED = { ...SLOPE_TEMPLATE, variables: { ...SLOPE_TEMPLATE.variables, "growth(Group)": base } };

// Figures from lme4 2.0.6 on the same tables, with bobyqa at rhoend = 1e-10. `variances` is its VarCorr table.
const FITS = [
  {
    formula: "y ~ 1 + (1 | Group)",
    model: GROUPED_TEMPLATE,
    columns: groupedData(3, 12, 5),
    ml: { logLikelihood: -163.0552894, variances: [8.883063, 9.486166], fixed: [49.8681], errors: [0.9478175] },
    reml: { logLikelihood: -162.1685068, variances: [9.86309, 9.486166], fixed: [49.8681], errors: [0.9899631] },
  },
  {
    formula: "y ~ 1 + (1 | Student) + (1 | Lecturer)",
    model: CROSSED_TEMPLATE,
    columns: crossedData(4, 600, 60, 30),
    ml: {
      logLikelihood: -998.1348868,
      variances: [0.02976554, 0.07859022, 1.549592],
      fixed: [3.185773],
      errors: [0.07682477],
    },
    reml: {
      logLikelihood: -999.774233,
      variances: [0.03120889, 0.08346793, 1.548722],
      fixed: [3.186129],
      errors: [0.07805812],
    },
  },
  {
    formula: "y ~ x + (1 | Group)",
    model: COVARIATE,
    columns: slopeData(5, 25, 8, "shared"),
    ml: {
      logLikelihood: -991.0448346,
      variances: [1000.088, 883.6619],
      fixed: [253.2765, 9.524991],
      errors: [7.398056, 0.9173782],
    },
    reml: {
      logLikelihood: -987.3847599,
      variances: [1045.726, 888.7404],
      fixed: [253.2765, 9.524991],
      errors: [7.526048, 0.9200106],
    },
  },
  {
    formula: "y ~ x + (x | Group), one design",
    model: SLOPE_TEMPLATE,
    columns: slopeData(5, 25, 8, "shared"),
    ml: {
      logLikelihood: -970.5205129,
      variances: [412.1936, 43.86568, 11.91991, 620.4678],
      fixed: [253.2765, 9.524991],
      errors: [5.17966, 1.531519],
    },
    reml: {
      logLikelihood: -966.611904,
      variances: [440.1404, 46.30896, 10.26217, 620.4678],
      fixed: [253.2765, 9.524991],
      errors: [5.286468, 1.5631],
    },
  },
  {
    formula: "y ~ x + (x | Group), a design each",
    model: SLOPE_TEMPLATE,
    columns: slopeData(6, 40, 6, "own"),
    ml: {
      logLikelihood: -1169.776009,
      variances: [582.2285, 36.58751, 46.06933, 613.065],
      fixed: [257.8275, 8.960245],
      errors: [4.992585, 1.334914],
    },
    reml: {
      logLikelihood: -1166.052845,
      variances: [608.1209, 38.43464, 44.50458, 613.0033],
      fixed: [257.8304, 8.959637],
      errors: [5.057116, 1.35216],
    },
  },
  {
    formula: "y ~ x + (x || Group)",
    model: UNCORRELATED,
    columns: slopeData(6, 40, 6, "own"),
    ml: {
      logLikelihood: -1170.229265,
      variances: [693.6163, 44.62711, 599.0962],
      fixed: [257.8622, 8.951192],
      errors: [5.243144, 1.401784],
    },
    reml: {
      logLikelihood: -1166.450065,
      variances: [714.196, 46.08637, 600.2181],
      fixed: [257.8625, 8.951237],
      errors: [5.293865, 1.415336],
    },
  },
];

describe.each(FITS)("$formula", ({ model, columns, ...expected }) => {
  test.each(["ml", "reml"] as const)("matches lme4 by %s", async (method) => {
    const { logLikelihood, variances, fixed, errors } = expected[method];
    for (const route of [{}, ROUTES[1], ROUTES[3]]) {
      const fit = await new CompiledNetwork(model, route).fit({ columns }, { reml: method === "reml" });
      const named = (pattern: RegExp) => fit.estimates.filter(({ name }) => pattern.test(name));
      const linear = named(/intercept|parents\.x/);
      const own = named(/variance/).map(({ value }) => value);
      const weight = named(/parents\.base/)[0]?.value;
      expect(fit).toMatchObject({ converged: true, warnings: [] });
      expectClose(fit.logLikelihood, logLikelihood, 1e-9);
      // lme4's search uses no derivatives, and settles to about five digits.
      expectClose(weight ? [own[0], own[1] + weight ** 2 * own[0], weight * own[0], own[2]] : own, variances, 3e-5, 0);
      expectClose(
        [linear.map(({ value }) => value), linear.map(({ standardError }) => standardError)],
        [fixed, errors],
        1e-5,
        0,
      );
    }
  });
});

test("AIC and BIC match lme4's", async () => {
  const { aic, bic } = await gaussianNetwork(SLOPE_TEMPLATE).fit({ columns: slopeData(5, 25, 8, "shared") });
  expectClose([aic, bic], [1953.041, 1972.831], 1e-6);
});
