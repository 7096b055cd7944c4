import { assignConfiguration, configurationOf, countConfigurations, type Network, type Values } from "./network";

/** A discrete variable's table, as a factor on the unobserved variables of its family. */
export class TableFactor {
  readonly scope: readonly number[];
  /** The discrete parents, and then the variable. */
  readonly family: readonly number[];
  /** Where each configuration of the scope lies in the table, if the known variables have their first value. */
  private readonly offsets: readonly number[];
  private readonly logs: readonly number[];

  constructor(
    private readonly network: Network,
    readonly variable: number,
    isHidden: (variable: number) => boolean,
  ) {
    const { nodes, sizes } = network;
    this.family = [...nodes[variable].given, variable];
    this.scope = this.family.filter(isHidden);
    const values: Values = Object.fromEntries(this.family.map((member) => [member, 0]));
    this.offsets = Array.from({ length: countConfigurations(sizes, this.scope) }, (_, index) => {
      assignConfiguration(sizes, this.scope, index, values);
      return configurationOf(sizes, this.family, values);
    });
    this.logs = Array.from(nodes[variable].table, Math.log);
  }

  /** @param values By variable, with NaN for those of the scope. */
  logTable(values: Float64Array): ArrayLike<number> {
    const { family, offsets, logs } = this;
    if (this.scope.length === family.length) return logs;
    let start = 0;
    for (const variable of family) start = start * this.network.sizes[variable] + (values[variable] || 0);
    const table = new Array<number>(offsets.length);
    for (let i = 0; i < table.length; i++) table[i] = logs[start + offsets[i]];
    return table;
  }
}
