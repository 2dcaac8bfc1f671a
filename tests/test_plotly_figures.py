"""The Plotly converter, against the player's evaluation of each scene and against the reference loop."""

import base64
import gzip
import html
import json
import re
from copy import replace

import numpy as np
import pytest

from core import Dataset, InputError
from descent_lab import show
from scripts.harness import ROOT
from tests.core.reference import compute_reference_cost, run_reference_loop
from tests.edge_cases import DATA
from tests.support import QUESTIONS, VIEWS, HeadlessClient, evaluate_scenes
from ui.exports.plotly_figures import FigureSource, build_figures, export_plotly_html
from ui.exports.plotly_figures.document import MAX_FRAME_COUNT, build_animation
from ui.exports.plotly_figures.figures import group_panels
from ui.exports.plotly_figures.frame import Frame

HOUSES = Dataset([1, 2, 4, 5], [3, 5, 8, 12], "size", "price")
TICK = 5


def create_source(client, tick=TICK, is_answered=True, **options):
    return FigureSource.from_page(client.page, tick, is_answered, **options)


def get_points(trace):
    return np.column_stack([trace.x, trace.y]).astype(float)


def find_trace(figure, name):
    (trace,) = figure.select_traces({"name": name})
    return trace


def list_subplots(figures):
    """Return the traces of each 2D subplot."""
    subplots = {}
    for index, named in enumerate(figures):
        for trace in named.figure.select_traces({"type": "scatter"}):
            subplots.setdefault((index, trace.xaxis), []).append(trace)
    return list(subplots.values())


def is_mark_drawn(mark, traces):
    """Whether `traces` have the numbers of `mark`, as the player has evaluated it."""
    polylines = [get_points(trace) for trace in traces]

    def has_polyline(x, y):
        expected = np.array([x, y], dtype=float).T
        return any(p.shape == expected.shape and np.allclose(p, expected, 1e-9, 0, True) for p in polylines)

    match mark["kind"]:
        case "points" | "curve":
            return not mark["x"] or has_polyline(mark["x"], mark["y"])
        case "dot":
            return not mark["size"] or has_polyline([mark["x"]], [mark["y"]])
        case "arrow":
            return has_polyline([mark["x0"], mark["x"]], [mark["y0"], mark["y"]])
        case "path":
            return any(np.allclose(points[-1], (mark["x"], mark["y"]), 1e-9, 0) for points in polylines)
        case "line":
            segments = [points.T for points in polylines if len(points) == 2]
            return mark["slope"] is None or any(
                np.allclose(y, mark["intercept"] + mark["slope"] * x) for x, y in segments
            )
        case "contours":
            inverse = np.linalg.inv([mark["first_axis"], mark["second_axis"]])
            radii = [np.hypot(*((points - mark["centre"]) @ inverse).T) for points in polylines]
            return all(any(np.allclose(drawn, radius) for drawn in radii) for radius in mark["radii"])


def assert_figures_match_scene(figures, scene):
    subplots = list_subplots(figures)
    charts = [panel for panel in scene["panels"] if panel["kind"] == "chart"]
    assert len(subplots) == len(charts)
    for chart in charts:
        marks = [mark for mark in chart["marks"] if mark["visibility"]]
        assert any(all(is_mark_drawn(mark, traces) for mark in marks) for traces in subplots), chart["title"]
    texts = {html.unescape(text) for traces in subplots for trace in traces for text in trace.text or ()}
    dots = [mark for chart in charts for mark in chart["marks"] if mark["kind"] == "dot" and mark["visibility"]]
    assert {dot["label"] for dot in dots} - {""} <= texts
    meshes = [trace for named in figures for trace in named.figure.select_traces({"type": "surface"})]
    surfaces = [panel["mesh"] for panel in scene["panels"] if panel["kind"] == "surface"]
    assert [np.stack([mesh.x, mesh.y, mesh.z], axis=-1).tolist() for mesh in meshes] == surfaces


@pytest.fixture(scope="module")
def evaluated_views():
    """Each view's client, and its scene as the player evaluates it. One Node process evaluates them all."""
    clients = [HeadlessClient(f"{page}?view={view}") for page, view in VIEWS]
    scenes = evaluate_scenes([(client.scene, TICK, {}) for client in clients])
    return dict(zip(VIEWS, zip(clients, scenes, strict=True), strict=True))


@pytest.mark.parametrize(("page", "view"), VIEWS)
def test_every_view_has_the_numbers_of_its_scene(page, view, evaluated_views):
    client, scene = evaluated_views[page, view]
    assert_figures_match_scene(build_figures(create_source(client)), scene)


def test_every_open_question_hides_its_answer_and_the_rest_of_the_run():
    clients = [HeadlessClient(f"{page}?question={name}") for page, name in QUESTIONS]
    scenes = evaluate_scenes([(client.scene, 0, {"answered": 0}) for client in clients])
    hidden_label_count = 0
    for client, scene in zip(clients, scenes, strict=True):
        figures = build_figures(create_source(client, 0, is_answered=False))
        traces = [trace for named in figures for trace in named.figure.data]
        assert all(len(trace.x) == 1 for trace in traces if trace.name == "path")
        marks = [mark for panel in scene["panels"] for mark in panel.get("marks", [])]
        hidden_labels = {mark["label"] for mark in marks} - {mark["label"] for mark in marks if mark["visibility"]}
        texts = {html.unescape(text or "") for trace in traces for text in (trace.name, *(trace.text or ()))}
        assert not texts & hidden_labels - {""}
        assert_figures_match_scene(figures, scene)
        hidden_label_count += len(hidden_labels)
    assert hidden_label_count


def test_report_figures_match_the_reference_loop():
    fit, contour_plot, cost_curve = show(HOUSES, alpha=0.05, steps=40).to_plotly()
    path = run_reference_loop(HOUSES, 0.05, (0, 0), steps=40)
    expected = np.column_stack([np.arange(41), path, [compute_reference_cost(HOUSES, theta) for theta in path]])
    assert get_points(find_trace(contour_plot, "path")) == pytest.approx(path)
    assert get_points(find_trace(cost_curve, "path")) == pytest.approx(expected[:, [0, 3]])
    for figure in contour_plot, cost_curve:
        assert find_trace(figure, "path").customdata == pytest.approx(expected)
        lines = find_trace(figure, "path").hovertemplate.split("<br>")
        assert [line.split()[0] for line in lines] == ["step", "θ₀", "θ₁", "J"]
    predicted = path[-1, 0] + path[-1, 1] * HOUSES.x
    assert fit.data[0].customdata == pytest.approx(predicted - HOUSES.y)
    assert find_trace(fit, "errors").y.reshape(-1, 3)[:, :2] == pytest.approx(np.column_stack([HOUSES.y, predicted]))


def test_a_step_of_a_sampled_run_is_exact_and_the_figure_says_it_is_sampled():
    _, figure, _ = show(HOUSES, alpha=1e-4, steps=10**12, step=1234).to_plotly()
    expected = run_reference_loop(HOUSES, 1e-4, (0, 0), steps=1234)[-1:]
    assert get_points(find_trace(figure, "current step")) == pytest.approx(expected)
    assert re.search("step 1,234.*only a sample", figure.layout.title.subtitle.text)
    assert "sample" not in show(HOUSES, steps=100).to_plotly()[1].layout.title.subtitle.text


def test_a_sample_of_the_examples_is_noted():
    fit, contour_plot, _ = show(DATA["large"], steps=10).to_plotly()
    assert "1,000 of the 5,000 examples" in fit.layout.title.subtitle.text
    assert "examples" not in contour_plot.layout.title.subtitle.text


@pytest.mark.parametrize("zoom", [10, 1e4, 1e8])
def test_contours_surround_the_minimum_at_any_zoom(zoom):
    _, figure, _ = show(HOUSES).to_plotly()
    half_ranges = np.ptp([figure.layout.xaxis.range, figure.layout.yaxis.range], axis=1) / zoom / 2
    contours = get_points(find_trace(figure, "inner contours")).reshape(-1, 122, 2)[:, :-1]
    is_in_view = (np.abs(contours - np.polyfit(HOUSES.x, HOUSES.y, 1)[::-1]) < half_ranges).all(axis=(1, 2))
    assert is_in_view.sum() >= 3


def test_compare_has_both_rules_side_by_side_with_linked_axes():
    figures = show(HOUSES, "compare", alpha=0.05, steps=9).to_plotly()
    for layout in (figure.layout for figure in figures):
        assert (layout.xaxis2.matches, layout.yaxis2.matches) == ("x", "y")
        assert layout.xaxis.domain[1] < layout.xaxis2.domain[0]
        assert [title.text.split(":")[0] for title in layout.annotations] == ["Correct", "Incorrect"]
    heads = [get_points(trace)[0] for trace in figures[1].select_traces({"name": "current step"})]
    expected = [run_reference_loop(HOUSES, 0.05, (0, 0), update, 9)[-1] for update in ("simultaneous", "sequential")]
    assert np.array(heads) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(("theme", "index"), [("light", 0), ("dark", 1)])
def test_colours_are_the_players(theme, index):
    stylesheet = (ROOT / "frontend/src/styles/theme.css").read_text("utf-8")
    _, figure, _ = show(HOUSES).to_plotly(theme)
    assert find_trace(figure, "path").line.color == re.findall(r"--correct: (#\w+)", stylesheet)[index]
    assert figure.layout.font.color == re.findall(r"--ink: (#\w+)", stylesheet)[index]


def test_an_unknown_theme_is_rejected():
    with pytest.raises(InputError, match="theme must be 'light' or 'dark', got 'blue'"):
        show(HOUSES).to_plotly("blue")


def test_figures_follow_the_notation():
    text = "".join(json.dumps(figure.to_dict(), ensure_ascii=False) for figure in show(notation="wb").to_plotly())
    assert "θ" not in text
    assert "w = %{customdata[2]" in text


def test_labels_stay_text():
    label = '<a href="x">$a$</a> %{y} &lt;</script>'
    client = HeadlessClient("compare?data=upload&steps=2", Dataset([1, 2], [3, 5], label, "y"))
    figure = build_figures(create_source(client))[0].figure
    assert html.unescape(figure.layout.xaxis.title.text) == label
    assert not re.search("[<$%]", figure.layout.xaxis.title.text)
    assert figure.data[0].hovertemplate.startswith(figure.layout.xaxis.title.text)
    _, figures = re.findall(r'decompress\("(.*?)"\)', export_plotly_html(create_source(client)))
    content = gzip.decompress(base64.b64decode(figures)).decode()
    assert json.loads(content)[0]["layout"]["xaxis"]["title"]["text"] == figure.layout.xaxis.title.text
    assert "$a$" not in content


@pytest.mark.parametrize("name", DATA)
def test_edge_cases_and_overflow_give_finite_axes(name):
    for link in "?alpha=1e30&steps=600&log=1", "?view=bowl&steps=1000000000000", "cost?view=line":
        for named in build_figures(create_source(HeadlessClient(f"{link}&data=upload", DATA[name]), 600)):
            axes = [*named.figure.select_xaxes(), *named.figure.select_yaxes()]
            assert all(-np.inf < axis.range[0] < axis.range[1] < np.inf for axis in axes if axis.range)


@pytest.mark.parametrize("alpha", [1, 1e30])
def test_a_diverging_run_is_drawn_leaving_the_chart(alpha):
    fit, figure, _ = show(HOUSES, alpha=alpha, steps=400).to_plotly()
    points = get_points(find_trace(figure, "path"))
    points = points[~np.isnan(points[:, 0])]
    assert points == pytest.approx(run_reference_loop(HOUSES, alpha, (0, 0), steps=len(points) - 1))
    assert abs(points[-1, 1]) > 10 * np.ptp(figure.layout.yaxis.range)
    assert len(points) < 20
    assert "the line is off the chart" in find_trace(fit, "labels").text


@pytest.mark.parametrize("link", ["?view=bowl&steps=6", "compare?view=lines&steps=2"])
def test_each_animation_frame_equals_the_figure_at_its_step(link):
    source = create_source(HeadlessClient(link), tick=1)
    first_frame, last_frame = Frame(source, 1), Frame(replace(source, tick=6), 6)
    for group in group_panels(first_frame):
        animation, expected = build_animation(group, first_frame), build_animation(group, last_frame)
        frame = animation["frames"][6]
        changes = dict(zip(frame["traces"], frame["data"], strict=True))
        traces = [trace | changes.get(index, {}) for index, trace in enumerate(animation["data"])]
        traces = [{key: value for key, value in trace.items() if value is not None} for trace in traces]
        np.testing.assert_equal(traces, expected["data"])
        assert frame["layout"]["title"] == expected["layout"]["title"]


def test_a_long_animation_is_sampled_and_has_the_current_and_the_last_step():
    source = create_source(HeadlessClient("?steps=300"), tick=123)
    frame = Frame(source, source.frame_index)
    (slider,) = build_animation(group_panels(frame)[-1], frame)["layout"]["sliders"]
    labels = [step["label"] for step in slider["steps"]]
    assert len(labels) <= MAX_FRAME_COUNT
    assert (labels[0], labels[slider["active"]], labels[-1]) == ("0", "123", "300")
