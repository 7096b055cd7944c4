import { Block, type Room } from "./block";
import type { Network } from "./network";
import { TableFactor } from "./table-factor";

/** The blocks and factors of one job. Patterns of missing cells that agree on a part's variables share that part. */
export class Parts implements Room {
  left: number = 2 ** 23;
  private readonly blocks: Map<string, Block> = new Map();
  private readonly factors: Map<string, TableFactor> = new Map();

  constructor(private readonly network: Network) {}

  blockOf(members: readonly number[], isHidden: (variable: number) => boolean): Block {
    let key = "";
    for (const member of members) key += this.keyOf(member, isHidden);
    return this.blocks.getOrInsertComputed(key, () => new Block(this.network, members, isHidden, this));
  }

  factorOf(variable: number, isHidden: (variable: number) => boolean): TableFactor {
    return this.factors.getOrInsertComputed(
      this.keyOf(variable, isHidden),
      () => new TableFactor(this.network, variable, isHidden),
    );
  }

  /** The variable, and which of it and its discrete parents are unobserved. */
  private keyOf(variable: number, isHidden: (variable: number) => boolean): string {
    let key = variable + (isHidden(variable) ? "?" : "!");
    for (const parent of this.network.nodes[variable].given) key += isHidden(parent) ? "?" : "!";
    return key;
  }
}
