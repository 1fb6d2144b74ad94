"""The class behind `tensors.to_geometric`. It is apart, since the other tensors need no PyTorch Geometric."""

from typing import Any

from torch_geometric.data import Batch, HeteroData


class BipartiteData(HeteroData):  # type: ignore[misc]
    """In a batch, `candidate_index` counts across the graphs."""

    def __inc__(self, key: str, value: Any, store: Any = None, *args: Any, **kwargs: Any) -> Any:
        return store.num_nodes if key == "candidate_index" else super().__inc__(key, value, store, *args, **kwargs)


def join(graphs: list[BipartiteData]) -> Any:
    return Batch.from_data_list(graphs)
