"""Dumps of trajectories, as `branchwork collect` writes them. Reading needs pyarrow. docs/datasets.md gives the format."""

from branchwork.dataset._reader import Dataset, DatasetError, Sample

__all__ = ["Dataset", "DatasetError", "Sample"]
