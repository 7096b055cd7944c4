import { findValue, ModelError, topologicalOrder, unknownName } from "@liftpgm/core";
import type { FactorDeclaration } from "@liftpgm/switched-ljt";
import { parse } from "./grammars/bif.generated";
import type { ImportedModel, Source, Word } from "./source";
import { conditionalFactor, coordinatesOf, leastNormalisedRow, ROUNDING, sizeOf, withAxisLast } from "./tables";

interface VariableBlock {
  readonly type: "variable";
  readonly name: Word;
  readonly count: number;
  readonly values: readonly Word[];
}

interface Row {
  readonly key: readonly string[] | "table" | "default";
  readonly numbers: number[];
  readonly at: number;
}

interface ProbabilityBlock {
  readonly type: "probability";
  readonly child: Word;
  readonly parents: readonly Word[];
  readonly rows: readonly Row[];
}

interface Variable {
  readonly name: Word;
  readonly values: string[];
  readonly indices: ReadonlyMap<string, number>;
}

function readVariable(source: Source, { name, count, values }: VariableBlock): Variable {
  if (/[(),]|^\s|\s$/.test(name.text)) {
    throw source.error("a variable's name can't hold parentheses or commas, nor start or end with a space", name.at);
  }
  if (count !== values.length) {
    throw source.error(`${name.text} declares ${count} values, but lists ${values.length}`, name.at);
  }
  const indices = new Map<string, number>();
  for (const value of values) source.declare(indices, value, indices.size);
  return { name, values: [...indices.keys()], indices };
}

function rowIndex(source: Source, key: readonly string[], parents: readonly Variable[], at: number): number {
  if (key.length !== parents.length) {
    throw source.error(`this row names ${key.length} values for ${parents.length} parents`, at);
  }
  return parents.reduce((index, { name, values, indices }, i) => {
    const value = indices.get(key[i]) ?? findValue(values, key[i]);
    if (value < 0) throw source.error(unknownName(`value of ${name.text}`, key[i], values), at);
    return index * values.length + value;
  }, 0);
}

/** The block's probabilities, with the child fastest. */
function readTable(source: Source, block: ProbabilityBlock, child: Variable, parents: readonly Variable[]): number[] {
  const shape = parents.map(({ values }) => values.length);
  const [rowCount, length] = [sizeOf(shape), child.values.length];
  source.reserve("table entries", rowCount * length, block.child.at);
  const rowName = (row: number): string => {
    const key = coordinatesOf(row, shape).map((value, i) => parents[i].values[value]);
    return key.length > 0 ? `the row (${key.join(", ")}) of ${child.name.text}` : `the table of ${child.name.text}`;
  };

  const given = new Map<number | string, Row>();
  for (const row of block.rows) {
    const key = typeof row.key === "string" ? row.key : rowIndex(source, row.key, parents, row.at);
    if (given.has(key)) throw source.error(`${typeof key === "number" ? rowName(key) : key} is given twice`, row.at);
    source.checkTable(row.numbers, key === "table" ? rowCount * length : length, row.at);
    given.set(key, row);
  }
  const whole = given.get("table");
  if (whole && given.size > 1) throw source.error("a table can't stand beside other rows", whole.at);
  const rowAt = (index: number): Row => {
    const row = whole ?? given.get(index) ?? given.get("default");
    if (!row) throw source.error(`${rowName(index)} is missing`, block.child.at);
    return row;
  };

  // In a whole table the child runs slowest.
  const table = whole ? withAxisLast(whole.numbers, [length, rowCount], 0) : [];
  for (let index = 0; !whole && index < rowCount; index++) for (const p of rowAt(index).numbers) table.push(p);
  const { row, sum } = leastNormalisedRow(table, length);
  if (Math.abs(sum - 1) > ROUNDING) {
    throw source.error(`${rowName(row)} adds up to ${Number(sum.toPrecision(6))}, not 1`, rowAt(row).at);
  }
  return table;
}

function refuseCycles(source: Source, blocks: readonly ProbabilityBlock[]): void {
  const names = blocks.map(({ child }) => child.text);
  const indices = new Map(names.map((name, index) => [name, index]));
  try {
    topologicalOrder(
      names,
      (index) => blocks[index].parents.flatMap(({ text }) => indices.get(text) ?? []),
      (index) => [index],
    );
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    throw source.error(error.reason, blocks[Number(error.place.path?.[0])].child.at);
  }
}

/** A Bayesian network in the interchange format, as one factor a variable. */
export function readBif(source: Source): ImportedModel {
  const blocks = source.parse<(VariableBlock | ProbabilityBlock)[]>(parse);
  const variables = new Map<string, Variable>();
  for (const block of blocks) {
    if (block.type === "variable") source.declare(variables, block.name, readVariable(source, block));
  }
  if (variables.size === 0) throw source.error("the file declares no variable", source.end);

  const probabilities = blocks.filter((block) => block.type === "probability");
  const children = new Set<Variable>();
  const factors = probabilities.map((block): FactorDeclaration => {
    const family = new Set<Variable>();
    for (const { text, at } of [block.child, ...block.parents]) {
      const variable = variables.get(text);
      if (!variable) throw source.error(unknownName("variable", text, variables.keys()), at);
      if (family.has(variable)) throw source.error(`${text} stands twice in this list`, at);
      family.add(variable);
    }
    const [child, ...parents] = family;
    if (children.has(child)) throw source.error(`${child.name.text} has two probability blocks`, block.child.at);
    children.add(child);
    const table = readTable(source, block, child, parents);
    const over = [...parents, child].map(({ name }) => name.text).join(", ");
    return conditionalFactor(over, child.name.text, table, child.values.length);
  });
  for (const variable of variables.values()) {
    if (!children.has(variable)) throw source.error(`${variable.name.text} has no probability block`, variable.name.at);
  }
  refuseCycles(source, probabilities);

  const declarations = Object.fromEntries([...variables].map(([name, { values }]) => [name, values]));
  return { model: { kind: "parfactor-model", version: 1, variables: declarations, factors } };
}
