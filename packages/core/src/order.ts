import { ModelError, type Path } from "./errors";

/**
 * The indices of `names`, each after its parents.
 * @throws {@link ModelError} that spells out a cycle, at `pathOf` one of its variables.
 */
export function topologicalOrder(
  names: readonly string[],
  parentsOf: (index: number) => readonly number[],
  pathOf: (index: number) => Path,
): number[] {
  const order = new Set<number>();
  for (let root = 0; root < names.length; root++) {
    if (order.has(root)) continue;
    const trail = [{ node: root, parents: parentsOf(root).values() }];
    const onTrail = new Set([root]);
    while (trail.length > 0) {
      const { node, parents } = trail[trail.length - 1];
      const { done, value: parent } = parents.next();
      if (done) {
        order.add(node);
        onTrail.delete(node);
        trail.pop();
      } else if (onTrail.has(parent)) {
        const nodes = trail.map((step) => step.node);
        const cycle = [parent, ...nodes.slice(nodes.indexOf(parent)).reverse()].map((index) => names[index]);
        throw new ModelError(`the parents form a cycle: ${cycle.join(" -> ")}`, { path: pathOf(parent) });
      } else if (!order.has(parent)) {
        trail.push({ node: parent, parents: parentsOf(parent).values() });
        onTrail.add(parent);
      }
    }
  }
  return [...order];
}
