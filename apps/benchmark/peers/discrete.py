import numpy as np
import pyagrum as gum

gum.setNumberOfThreads(1)


def marginals(sizes, parents, tables, evidence):
    """All marginals under each set of evidence, from one LazyPropagation that is kept throughout."""
    network = gum.BayesNet()
    for v, size in enumerate(sizes):
        network.add(gum.LabelizedVariable(f"v{v}", "", [f"s{i}" for i in range(size)]))
    for v, table in enumerate(tables):
        # pyAgrum's tables have the variable fastest, and then its parents in the order of their arcs.
        for parent in reversed(parents[v]):
            network.addArc(parent, v)
        network.cpt(v).fillWith(table)
    inference = gum.LazyPropagation(network)

    def answer():
        found = []
        for observed in evidence:
            inference.setEvidence(observed)
            inference.makeInference()
            found.extend(inference.posterior(v).toarray() for v in range(len(sizes)))
        return found

    timing, found = measure(answer)
    return {"timing": timing, "answer": np.concatenate(found)}
