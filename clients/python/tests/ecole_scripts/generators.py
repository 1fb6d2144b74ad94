"""The random families and FileGenerator. Equally many customers and facilities crash conda-forge's Ecole."""

import itertools
import pathlib

import branchwork as ecole

instance = ecole.instance


def graph(model):
    return ecole.observation.MilpBipartite().extract(model, False)


def costs(model):
    return graph(model).variable_features[:, 0].tolist()


cover = instance.SetCoverGenerator(n_rows=40, n_cols=80, density=0.1)
auction = instance.CombinatorialAuctionGenerator(20, 50, warnings=False)
facilities = instance.CapacitatedFacilityLocationGenerator(n_customers=6, n_facilities=4, demand_interval=(1, 9))
graph_type = instance.IndependentSetGenerator.GraphType.erdos_renyi
independent = instance.IndependentSetGenerator(n_nodes=30, graph_type=graph_type)
print(cover.n_rows, cover.max_coef, auction.n_bids, tuple(facilities.demand_interval), independent.affinity)
for generator in cover, auction, facilities, independent:
    generator.seed(4)
    first, second = (graph(model) for model in itertools.islice(generator, 2))
    generator.seed(4)
    model = next(generator)
    same = [other.edge_features.indices.tolist() + other.variable_features.tolist() for other in (first, second)]
    again = graph(model).edge_features.indices.tolist() + graph(model).variable_features.tolist()
    print(model.name, model.as_pyscipopt().getObjectiveSense(), len(costs(model)), again == same[0], again == same[1])
print("nonzeros", graph(next(cover)).edge_features.nnz)

rng = ecole.RandomGenerator(11)
copied = instance.SetCoverGenerator(40, 80, 0.1, 100, rng)
print("the constructor copies", costs(next(copied)) != costs(next(copied)), rng == ecole.RandomGenerator(11))
model = instance.SetCoverGenerator.generate_instance(n_rows=40, n_cols=80, density=0.1, rng=rng)
copied.seed(11)
print("generate_instance advances", costs(model) == costs(next(copied)), rng == ecole.RandomGenerator(11))
try:
    next(instance.CombinatorialAuctionGenerator(min_value=5, max_value=1))
except ValueError:
    print("range ValueError")

pathlib.Path("instances/deep").mkdir(parents=True)
for name, columns in ("a.lp", 80), ("b.mps", 81), ("deep/c.lp", 82):
    next(instance.SetCoverGenerator(40, columns, 0.1)).write_problem(f"instances/{name}")


def sizes(generator, count=None):
    return [len(costs(model)) for model in itertools.islice(generator, count)]


once = instance.FileGenerator("instances", sampling_mode="remove")
print("remove", sorted(sizes(once)), sorted(sizes(instance.FileGenerator("instances", False, "remove"))))
try:
    next(once)
except ecole.core.IteratorExhausted:
    print("IteratorExhausted")
once.seed(1)
order = sizes(once)
once.seed(1)
print("seeded", order == sizes(once), len(order))
print("repeat", sorted(sizes(instance.FileGenerator(), 6)))
replace = instance.FileGenerator(sampling_mode=instance.FileGenerator.SamplingMode.replace, rng=rng)
drawn = sizes(replace, 60)
print("replace", sorted(set(drawn)), any(len(set(drawn[k : k + 3])) < 3 for k in range(0, 60, 3)))
try:
    instance.FileGenerator("missing")
except RuntimeError:
    print("missing RuntimeError")
