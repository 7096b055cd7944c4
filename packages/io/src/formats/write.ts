import { ModelError, type Path } from "@liftpgm/core";
import { bayesianForm, type GroundFactor, type GroundNetwork, shapeOf } from "./ground-network";
import { coordinatesOf } from "./tables";

/** The table's rows, each over the last variable. */
function rowsOf({ scope, table }: GroundFactor, separator: string): string[] {
  const { length } = scope[scope.length - 1].values;
  return Array.from({ length: table.length / length }, (_, row) =>
    table.slice(row * length, (row + 1) * length).join(separator),
  );
}

/** Quoted only where it must be, since not every tool reads quotes. */
function bifName(name: string, path: Path): string {
  if (/["\r\n]/.test(name)) throw new ModelError("a name in BIF can't hold a double quote or a line end", { path });
  return /[\s,;|(){}]|\/[/*]/.test(name) ? `"${name}"` : name;
}

function probabilityBlock(factor: GroundFactor): string {
  const names = factor.scope.map(({ name, path }) => bifName(name, path));
  const parents = factor.scope.slice(0, -1);
  const shape = shapeOf(parents);
  const labels = parents.map(({ values, path }) => values.map((value) => bifName(value, path)));
  const rows = rowsOf(factor, ", ").map((numbers, row) => {
    const key = coordinatesOf(row, shape).map((value, i) => labels[i][value]);
    return `  ${key.length > 0 ? `(${key.join(", ")})` : "table"} ${numbers};\n`;
  });
  const given = parents.length > 0 ? ` | ${names.slice(0, -1).join(", ")}` : "";
  return `probability ( ${names.at(-1)}${given} ) {\n${rows.join("")}}\n`;
}

export function writeBif(network: GroundNetwork): string {
  const conditionals = bayesianForm(network);
  if ("obstacle" in conditionals) {
    const reason =
      "BIF holds only Bayesian networks, and this factor can't be a variable's distribution in one; write UAI";
    throw new ModelError(reason, { path: conditionals.obstacle.path });
  }
  const variables = network.variables.map(({ name, values, path }) => {
    const list = values.map((value) => bifName(value, path)).join(", ");
    return `variable ${bifName(name, path)} {\n  type discrete [ ${values.length} ] { ${list} };\n}\n`;
  });
  return ["network unknown {\n}\n", ...variables, ...conditionals.map(probabilityBlock)].join("");
}

/** As `BAYES` if the network is Bayesian, else as `MARKOV`. */
export function writeUai(network: GroundNetwork): string {
  const { variables } = network;
  const conditionals = bayesianForm(network);
  const [type, factors] = "obstacle" in conditionals ? ["MARKOV", network.factors] : ["BAYES", conditionals];
  const indices = new Map(variables.map((variable, index) => [variable, index]));
  const scopes = factors.map(({ scope }) =>
    [scope.length, ...scope.map((variable) => indices.get(variable))].join(" "),
  );
  const tables = factors.map((factor) => `\n${factor.table.length}\n${rowsOf(factor, " ").join("\n")}`);
  return [type, variables.length, shapeOf(variables).join(" "), factors.length, ...scopes, ...tables, ""].join("\n");
}
