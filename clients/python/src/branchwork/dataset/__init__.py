"""Dumps of trajectories, as `branchwork collect` writes them. Reading needs pyarrow. See docs/datasets.md."""

from branchwork.dataset._reader import Dataset, DatasetError, Sample
from branchwork.dataset._recorder import Recorder

__all__ = ["Dataset", "DatasetError", "Recorder", "Sample"]
