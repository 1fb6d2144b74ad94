"""Functions for a step's `info`."""

from branchwork.data import MapFunction


class Nothing(MapFunction):
    """Yields an empty dict."""
