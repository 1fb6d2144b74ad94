import dataclasses
import io
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import matplotlib.pyplot as plt
import nbclient
import nbformat
import numpy as np
import pytest

import branchwork as bw

NOTEBOOK = Path(__file__).parents[3] / "examples" / "quickstart.ipynb"


@pytest.fixture(autouse=True)
def off_screen():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def cells(shown):
    """The rows of a summary's tables, by their first cell. It must be well formed."""
    root = ElementTree.fromstring(f"<div>{shown._repr_html_()}</div>")
    return {row[0].text: [cell.text for cell in row[1:]] for row in root.iter("tr")}


def drawn(ax):
    """The points of each labelled set of markers."""
    ax.figure.savefig(io.BytesIO())
    return {c.get_label(): c.get_offsets() for c in ax.collections if not c.get_label().startswith("_")}


def test_summaries_follow_an_episode(auction):
    env = bw.environment.Branching(params={"limits/nodes": 9})
    assert cells(env) == {"episode": ["none yet: call reset"]}
    assert cells(auction)["status"] == ["not started"]
    observation = env.reset(auction)[0]
    assert cells(env)["episode"] == ["waits at 'branch', depth 0"]
    assert float(cells(observation)["row_features"][3]) == pytest.approx(observation.row_features.max(), rel=1e-5)
    name, _, mean, _ = cells(observation)["9"]
    assert (name, float(mean)) == ("solution_frac", pytest.approx(observation.variable_features[:, 9].mean(), rel=1e-5))
    env.finish()
    assert cells(env.tree())["branched"] == [str(len(env.tree().id) // 2)]
    env.close()
    assert (cells(env)["status"], cells(env)["parameters"]) == (["node_limit"], ["limits/nodes = 9"])
    assert float(cells(env.model)["dual bound"][0]) == pytest.approx(env.model.dual_bound)


def test_every_observation_has_a_summary(auction):
    names = [name.removesuffix("Obs") for name in vars(bw.observation) if name.endswith("Obs")]
    functions = {name: getattr(bw.observation, name)() for name in names}
    env = bw.environment.Joint(None, decisions=list(bw.dynamics._BY_NAME.keys() - {"gomory"}))
    for function in functions.values():
        function.before_reset(auction)
    env.reset(auction)
    while functions:
        assert env.can_transition, list(functions)
        for name, function in list(functions.items()):
            if (observation := function.extract(env.model)) is not None:
                assert {field.name for field in dataclasses.fields(observation)} <= cells(observation).keys()
                del functions[name]
        env.step(bw.Default)


def test_a_models_name_stays_text(tmp_path):
    name = r"<b>$\nosuch$&"
    path = tmp_path / "odd.mps"
    path.write_text(f"NAME {name}\nROWS\n N obj\n G c\nCOLUMNS\n x obj 1 c 1\nRHS\n rhs c 1\nENDATA\n")
    model = bw.Model.from_file(path)
    model.solve()
    assert ElementTree.fromstring(model._repr_html_()).find("caption").text == f"Model {name}"
    ax = bw.plot.bounds(model)
    drawn(ax)
    assert ax.get_title("left") == f"{name}: optimal"


@pytest.mark.parametrize("limit", [1, 10, 2000])
def test_the_tree_has_a_place_for_each_leaf(limit):
    env = bw.environment.Branching(None, params={"limits/nodes": limit, "branching/rule": "random"})
    env.reset(next(bw.instance.CombinatorialAuctionGenerator(120, 600)))
    env.finish()
    tree, ax = env.tree(), bw.plot.tree(env)
    leaves = np.concatenate([points for label, points in drawn(ax).items() if not label.startswith("branched")])
    assert sorted(leaves[:, 0]) == list(range((tree.size == 1).sum()))
    assert sorted(leaves[:, 1]) == sorted(tree.depth[tree.size == 1])
    labels = [text.get_text() for text in ax.texts]
    assert len(labels) == (0 if limit > 100 else 2 * len(tree.id) - 1)
    assert limit > 100 or {f"1: {-tree.bound[0]:.6g}", f"x[{tree.variable[1]}] ≤ 0"} <= set(labels)


@pytest.mark.parametrize(
    ("clock", "field"), [("work", "work"), ("solver", "solver_seconds"), ("total", "total_seconds")]
)
def test_the_bounds_close_in_on_the_optimum(auction, clock, field):
    auction.solve()
    history, end = bw.observation.BoundHistory(clock).extract(auction), getattr(auction.statistics, field)
    assert (np.diff(history.time) >= 0).all() and 0 < history.time[-1] <= end
    assert (history.primal[1:] >= history.primal[:-1]).all() and (history.dual >= auction.primal_bound - 1e-6).all()
    for line in bw.plot.bounds(auction, clock=clock).lines[:2]:
        assert tuple(line.get_xydata()[-1]) == pytest.approx((end, auction.primal_bound))


def test_a_graph_is_links_when_small_and_a_matrix_when_large(auction, textbook):
    env = bw.environment.Branching()
    small = drawn(bw.plot.bipartite(*env.reset(textbook)[:2]))
    assert {label: len(points) for label, points in small.items()} == {"candidates": 1, "nonzero": 1, "tight rows": 2}
    observation, action_set = env.reset(auction)[:2]
    large = drawn(bw.plot.bipartite(observation, action_set))
    assert sum(map(len, large.values())) == observation.edge_features.nnz
    assert set(large[f"candidates ({len(action_set)})"][:, 0]) == set(range(len(action_set)))
    assert list(drawn(bw.plot.bipartite(bw.observation.MilpBipartite().extract(auction)))) == ["variables (250)"]


def test_pictures_say_what_they_need(auction):
    for subject in auction, bw.environment.Branching(), bw.gym.Branching(auction):
        with pytest.raises(bw.MarkovError, match="before the solve"):
            bw.plot.tree(subject)
    with pytest.raises(TypeError, match="not str"):
        bw.plot.bounds("model.lp")
    with pytest.raises(TypeError, match="no bipartite observation"):
        bw.plot.bipartite(None)
    auction.solve()
    with pytest.raises(ValueError, match="work, solver, total"):
        bw.plot.bounds(auction, clock="wall")


def test_the_quick_start_runs_and_its_kernel_can_be_interrupted(tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(NOTEBOOK, 4)
    endless = """
        import os, signal, threading
        env = bw.environment.Branching(params={"branching/rule": "random", "limits/time": 100})
        env.reset(next(bw.instance.CombinatorialAuctionGenerator(200, 1000)))
        threading.Timer(0.1, os.killpg, (os.getpgid(0), signal.SIGINT)).start()  # as Jupyter's stop button does
        env.finish()"""
    after = "print(env.model.status, env.reset(model)[3])"
    notebook.cells += [nbformat.v4.new_code_cell(code) for code in (endless, after)]
    notebook.cells[-2].metadata.tags = ["raises-exception"]
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    *shown, interrupted, following = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert (interrupted.ename, following.text) == ("KeyboardInterrupt", "interrupted False\n")
    kinds = [kind for output in shown for kind in output.get("data", {})]
    assert (kinds.count("image/png"), kinds.count("text/html")) == (5, 5)
