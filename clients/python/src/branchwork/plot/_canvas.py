"""What the pictures share."""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from branchwork._errors import MarkovError
from branchwork.scip import Model

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
GREY, PALE = "#777777", "#C8C8C8"


def canvas(ax: Axes | None, title: str, width: float, height: float) -> Axes:
    if ax is None:
        ax = plt.subplots(figsize=(width, height), layout="constrained")[1]
    ax.set_title(title, loc="left", parse_math=False)  # a model's name is not TeX
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def legend(ax: Axes, **options: Any) -> Any:
    """Beside the axes, where it hides nothing."""
    return ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, **options)


def started_model(subject: Any) -> Model:
    """The model of an environment, a Gymnasium one too, or the model itself."""
    subject = getattr(subject, "unwrapped", subject)
    model = getattr(getattr(subject, "core", subject), "model", subject)
    if model is not None and not isinstance(model, Model):
        raise TypeError(f"a picture of a solve needs an environment or a model, not {type(subject).__name__}")
    if model is None or not model._episode.started:
        raise MarkovError("there is nothing to draw before the solve")
    return model
