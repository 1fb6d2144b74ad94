"""Learning curves, as a table and as a picture."""

import csv
import io
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from branchwork.learning.metrics import Metrics
from branchwork.learning.policy_file import replace_file

Point = dict[str, float]


def point(epoch: int, seconds: float, training: Metrics, validation: Metrics) -> Point:
    """One row of the table."""
    row: Point = {"epoch": epoch, "seconds": round(seconds, 1)}
    for part, metrics in ("training", training), ("validation", validation):
        row[f"{part}_loss"] = metrics.loss
        row |= {f"{part}_accuracy@{k}": share for k, share in metrics.accuracy.items()}
    return row


def write_curves(directory: Path, points: list[Point]) -> None:
    """Writes curves.csv and curves.png."""
    table = io.StringIO()
    writer = csv.DictWriter(table, list(points[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(points)
    replace_file(directory / "curves.csv", table.getvalue().encode())

    figure, picture = Figure(figsize=(12, 3.5), layout="constrained"), io.BytesIO()
    for axes, measure in zip(figure.subplots(1, 3), ("loss", "accuracy@1", "accuracy@5"), strict=True):
        for part in "training", "validation":
            axes.plot([p["epoch"] for p in points], [p[f"{part}_{measure}"] for p in points], ".-", label=part)
        axes.set(xlabel="epoch", title=measure)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend()
    figure.savefig(picture, format="png")
    replace_file(directory / "curves.png", picture.getvalue())
