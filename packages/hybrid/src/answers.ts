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
import type { Inference, Weights } from "./inference";
import { assignConfiguration, configurationOf, countConfigurations, labelsOf } from "./network";
import { type Question, switchesOf } from "./question";
import type { Group } from "./structure";

/** The most rows in the joint table of discrete terms. */
const MOST_JOINT_ROWS = 2 ** 20;

export type HybridAnswer = MixtureAnswer | DiscreteAnswer;

/** The answer to one row, or to one set of evidence. */
export interface HybridRowAnswer extends RowAnswer {
  readonly answers: readonly HybridAnswer[];
}

export function answerQuestion(inference: Inference, question: Question): HybridRowAnswer {
  const { structure, values, tables } = inference;
  const { nodes } = structure.network;
  const { query, joint, groups, sources } = question;
  if (joint) checkPairs(structure, groups, inference.settings.maxCost);
  const weights = inference.weightsFor(question);
  const posteriors = groups.map(({ block, targets }) =>
    block.components(targets, weights.ofSwitches(block.switches), tables.scratch),
  );
  const answers = query.map((variable, i) => {
    const { name, values: labels } = nodes[variable];
    const source = sources[i];
    if (!labels) {
      return source ? posteriors[source.set].answer(source.place, name) : new MixtureAnswer(name, values[variable], 0);
    }
    const table = source
      ? weights.ofTerms(question.terms[source.set])
      : labels.map((_, value) => Number(value === values[variable]));
    return discreteAnswer({ variable: name }, labels, table);
  });
  const { logLikelihood, pruning } = weights;
  if (!joint) return pruning ? { answers, logLikelihood, ...pruning } : { answers, logLikelihood };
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
  const hidden = [...new Set(variables)].filter(structure.isHidden);
  const table = new Array<number>(countConfigurations(sizes, variables)).fill(0);
  Array.from(weights.ofTerms(hidden)).forEach((probability, index) => {
    assignConfiguration(sizes, hidden, index, scratch);
    table[configurationOf(sizes, variables, scratch)] = probability;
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
