import {
  type DiscreteAnswer,
  discreteAnswer,
  formatCount,
  type JointAnswer,
  type RowAnswer,
  TooCostlyError,
} from "@liftpgm/core";
import { internals, MixtureAnswer } from "@liftpgm/gmm-approx";
import { type Dense, dense, mirrorLower, multiply } from "@liftpgm/linalg-kronecker";
import { checkPairs } from "./cost";
import { type Inference, switchesOf, type Weights } from "./inference";
import { configurationOf, countConfigurations, labelsOf } from "./network";
import type { Group, Structure } from "./structure";

/** The most rows in the joint table of discrete terms. */
const MOST_JOINT_ROWS = 2 ** 20;

export type HybridAnswer = MixtureAnswer | DiscreteAnswer;

/** The answer to one row, or to one set of evidence. */
export interface HybridRowAnswer extends RowAnswer {
  readonly answers: readonly HybridAnswer[];
}

/** The distinct unobserved variables of a query, by sort. */
export function hiddenOf(
  { network, isHidden }: Structure,
  query: readonly number[],
): { discrete: number[]; continuous: number[] } {
  const hidden = [...new Set(query)].filter(isHidden);
  return {
    discrete: hidden.filter((variable) => network.nodes[variable].values),
    continuous: hidden.filter((variable) => !network.nodes[variable].values),
  };
}

export function answerQuery(inference: Inference, query: readonly number[], joint: boolean): HybridRowAnswer {
  const { structure, values } = inference;
  const { nodes } = structure.network;
  const { discrete, continuous } = hiddenOf(structure, query);
  const groups = structure.groupsOf(continuous, joint);
  if (joint) checkPairs(structure, groups, inference.settings.maxCost);
  const weights = inference.weightsFor(groups, discrete);
  const posteriors = groups.map(({ block, targets }) =>
    block.components(targets, weights.ofSwitches(block.switches), inference.tables.scratch),
  );
  const predicted = new Map<number, MixtureAnswer>();
  groups.forEach(({ targets }, g) => {
    for (const [i, target] of targets.entries()) predicted.set(target, posteriors[g].answer(i, nodes[target].name));
  });
  const answers = query.map((variable) => {
    const { name, values: labels } = nodes[variable];
    if (labels) return discreteAnswer({ variable: name }, labels, tableOf(inference, weights, [variable]));
    return predicted.get(variable) ?? new MixtureAnswer(name, values[variable], 0);
  });
  const { logLikelihood, pruning } = weights;
  if (!joint) return { answers, logLikelihood, ...pruning };
  const [labelled, numeric] = [query.filter((own) => nodes[own].values), query.filter((own) => !nodes[own].values)];
  return {
    answers,
    ...(numeric.length > 0 && { covariance: covarianceOf(inference, weights, groups, posteriors, numeric) }),
    ...(labelled.length > 0 && { joint: jointOf(inference, weights, labelled) }),
    logLikelihood,
    ...pruning,
  };
}

/** Joint probabilities of discrete variables, which may be known or repeated. */
function tableOf(
  { structure, tables: { scratch } }: Inference,
  weights: Weights,
  variables: readonly number[],
): number[] {
  const { sizes } = structure.network;
  const configurations = weights.ofTerms(
    variables.filter((own, i) => structure.isHidden(own) && variables.indexOf(own) === i),
  );
  const table = new Array<number>(countConfigurations(sizes, variables)).fill(0);

  configurations.weights.forEach((weight, c) => {
    configurations.assign(c, scratch);
    table[configurationOf(sizes, variables, scratch)] += weight;
  });
  return table;
}

function jointOf(inference: Inference, weights: Weights, variables: readonly number[]): JointAnswer["joint"] {
  const { network } = inference.structure;
  const rows = countConfigurations(network.sizes, variables);
  if (rows > MOST_JOINT_ROWS) {
    const reason = `the joint of the discrete terms has ${formatCount(rows)} rows, and the limit is ${formatCount(MOST_JOINT_ROWS)}`;
    throw new TooCostlyError(reason, rows, MOST_JOINT_ROWS);
  }
  return tableOf(inference, weights, variables).map((probability, index) => ({
    values: labelsOf(network, variables, index),
    probability,
  }));
}

/** Terms of different groups covary only because their means depend on related discrete variables. */
function covarianceOf(
  { structure, tables }: Inference,
  weights: Weights,
  groups: readonly Group[],
  posteriors: readonly internals.Components[],
  variables: readonly number[],
): number[][] {
  const targets = groups.flatMap((group) => group.targets);
  const result = dense(targets.length, targets.length);
  const blockOf = (a: Group, b: Group): Dense =>
    result.block(targets.indexOf(a.targets[0]), targets.indexOf(b.targets[0]), a.targets.length, b.targets.length);
  groups.forEach((group, g) => {
    blockOf(group, group).copyFrom(posteriors[g].covariance());
    for (const other of groups.slice(0, g)) {
      if (group.block.switches.length === 0 || other.block.switches.length === 0) continue;
      const both = weights.ofSwitches(switchesOf(structure, [group, other]));
      const [first, second] = [group, other].map((own) =>
        own.block.components(own.targets, both, tables.scratch).weightedGaps(),
      );
      multiply(blockOf(group, other), first.t, second);
    }
  });
  mirrorLower(result);
  return internals.byTerms(
    variables.map((variable) => targets.indexOf(variable)),
    result,
  );
}
