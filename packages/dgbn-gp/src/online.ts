import {
  type ContinuousAnswer,
  type ErrorClass,
  EvidenceError,
  type Label,
  NormalAnswer,
  QueryError,
  readNumber,
  textOf,
  unknownName,
} from "@liftpgm/core";
import { fieldsOf, stampOf } from "./evidence/sheet";
import { faultError } from "./inference";
import { FactoredFilter } from "./kalman/factored-filter";
import { channelOf, type Prior } from "./model/prior";
import type { Shape } from "./model/shape";
import { overflowError } from "./query/job";
import type { System } from "./state-space/system";
import { stepOf } from "./time/clock";
import { obstacleAt, termName } from "./time/terms";

/** A number, or for a model with dates ISO text, a `Date` or milliseconds since 1970. */
export type Time = number | string | Date;
/** Values of variables and inputs, by name. Null and NaN are unobserved. */
export type Reading = Readonly<Record<string, Label | null | undefined>>;

/** Follows one series as its observations arrive, in constant memory. */
export interface OnlineFilter {
  /** The natural log of the density of all that was observed. */
  readonly logLikelihood: number;
  /** Takes in the values at a time no earlier than the last. If it throws, the filter is as it was. */
  observe(time: Time, values: Reading): void;
  /** A variable at the time last observed, or its forecast for a later one, given its `inputs` there. */
  estimate(variable: string, time?: Time, inputs?: Reading): ContinuousAnswer;
}

/** A time, with what is known at it: a value or NaN for each variable and then each input. */
interface Moment {
  readonly stamp: number;
  readonly step: number;
  readonly known: readonly number[];
}

export class Follower implements OnlineFilter {
  #logLikelihood = 0;
  #last?: Moment;
  #state: FactoredFilter;
  /** Work is done on this copy, which then changes places with the state. */
  #trial: FactoredFilter;
  readonly #buffer: Float64Array;
  readonly #fields: readonly string[];

  constructor(
    private readonly shape: Shape,
    private readonly prior: Prior,
    private readonly system: System,
  ) {
    this.#state = new FactoredFilter(system.size);
    this.#trial = new FactoredFilter(system.size);
    this.#buffer = new Float64Array(this.#state.stateLength);
    this.#fields = fieldsOf(shape);
  }

  get logLikelihood(): number {
    return this.#logLikelihood;
  }

  observe(time: Time, values: Reading): void {
    const { moment, fresh } = this.#moveTo(time, values, EvidenceError);
    let gained = 0;
    for (const variable of fresh) {
      const value =
        moment.known[variable] - this.#shift(variable, moment, this.shape.dropsIncomplete ? undefined : EvidenceError);
      if (Number.isNaN(value)) continue;
      const logDensity = this.#trial.observe(this.prior.channels[channelOf(variable, moment.step)], value);
      if (logDensity === undefined || !Number.isFinite(logDensity)) {
        throw faultError(
          { fault: logDensity === undefined ? "contradiction" : "overflow" },
          this.#name(variable, moment),
        );
      }
      gained += logDensity;
    }
    this.#logLikelihood += gained;
    this.#last = moment;
    [this.#state, this.#trial] = [this.#trial, this.#state];
  }

  estimate(
    name: string,
    time: Time = this.#last?.stamp ?? this.shape.clock.stampOf(0),
    inputs: Reading = {},
  ): ContinuousAnswer {
    const { variables, measured } = this.shape;
    const variable = variables.indexOf(textOf(name));
    if (variable < 0) throw new QueryError(unknownName("variable", name, variables));
    const { moment, fresh } = this.#moveTo(time, inputs, QueryError);
    if (fresh.length > 0) throw new QueryError(`${variables[fresh[0]]} is not an input; give its value to observe`);
    const subject = { variable: this.#name(variable, moment) };
    const shift = this.#shift(variable, moment, QueryError);
    if (!measured && !Number.isNaN(moment.known[variable])) return new NormalAnswer(subject, moment.known[variable], 0);
    const { loading, offset, noise } = this.prior.channels[channelOf(variable, moment.step)];
    const mean = offset + shift + this.#trial.meanAlong(loading);
    const variance = this.#trial.varianceAlong(loading) + (measured ? 0 : noise);
    if (!Number.isFinite(mean + variance)) throw overflowError(subject.variable);
    return new NormalAnswer(subject, mean, variance);
  }

  /** Moves the trial state to `time`. `fresh` lists the variables whose values are new evidence. */
  #moveTo(time: Time, values: Reading, Fault: ErrorClass): { moment: Moment; fresh: number[] } {
    const { shape, system } = this;
    const [last, fields] = [this.#last, this.#fields];
    const stamp = stampOf(shape.clock, time, {});
    const step = stepOf(shape.clock, stamp);
    const obstacle =
      last && step < last.step
        ? `is before the last one observed, ${shape.clock.format(last.stamp)}`
        : obstacleAt(shape, this.prior, step);
    if (obstacle) throw new Fault(`the time ${shape.clock.format(stamp)} ${obstacle}`);

    const known = step === last?.step ? [...last.known] : fields.map(() => Number.NaN);
    const moment = { stamp, step, known };
    const fresh: number[] = [];
    for (const [name, given] of Object.entries(values)) {
      const field = fields.includes(name) ? fields.indexOf(name) : fields.indexOf(textOf(name));
      if (field < 0) throw new Fault(unknownName("variable", name, fields));
      if (given === null || given === undefined || Number.isNaN(given)) continue;
      const value = readNumber(name, given, {});
      const isVariable = field < shape.variables.length;
      if (Number.isNaN(known[field]) || (isVariable && shape.measured)) {
        known[field] = value;
        if (isVariable) fresh.push(field);
      } else if (known[field] !== value)
        throw new Fault(`${this.#name(field, moment)} is ${value} here, but ${known[field]} before`);
    }

    if (last) {
      this.#state.save(this.#buffer, 0);
      this.#trial.restore(this.#buffer, 0);
      if (step > last.step) this.#trial.predict(system.move(last.step, step));
    } else this.#trial.reset(system.prior(step));
    return { moment, fresh };
  }

  /** What the inputs add to a variable. A missing one raises `Fault`, or without it gives NaN. */
  #shift(variable: number, moment: Moment, Fault?: ErrorClass): number {
    const { needs, variables, inputs } = this.shape;
    let shift = 0;
    for (const input of needs[variable]) {
      shift += this.prior.inputWeights[variable][input] * moment.known[variables.length + input];
      if (Fault && Number.isNaN(shift))
        throw new Fault(`${this.#name(variable, moment)} needs the input ${inputs[input]} at that time`);
    }
    return shift;
  }

  #name(field: number, { stamp }: Moment): string {
    return termName(this.#fields[field], [], this.shape.clock.format(stamp));
  }
}
