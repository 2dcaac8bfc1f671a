"""A page's scene as Python values, with a reference run for each run of gradient descent that it draws."""

import re
from functools import cache
from unittest.mock import patch

import numpy as np

from tests.lessons.reference_run import get_reference_fit, get_reference_run
from tests.support import HeadlessClient
from ui.lessons.registry import REGISTRY
from ui.scene.expression import evaluate_value
from ui.scene.marks import Path
from ui.scene.scene import Chart
from ui.scene.text import NumberSlot, TextBranch
from ui.scene.tracks import RunTrack
from ui.scene.widgets import Paragraph
from ui.session.url_state import UrlState

_NUMBER = r"(\d+(?:\.\d+)?(?:e-?\d+)?)"
_UPDATES_BY_SUBJECT = {"The correct rule": "simultaneous", "The incorrect rule": "sequential"}


@cache
def _get_client(data):
    return HeadlessClient("?data=upload", data)


def get_series(value):
    return np.atleast_1d(evaluate_value(value)).astype(float)


def render_text(text, frame=-1):
    """Return `text` at the frame with the index `frame`, with each number at full precision."""
    if isinstance(text, list):
        return "".join(render_text(part, frame) for part in text)
    if isinstance(text, TextBranch):
        return render_text(text.options[int(get_series(text.index)[frame])], frame)
    return repr(float(get_series(text.value)[frame])).replace("e+", "e") if isinstance(text, NumberSlot) else text


class InspectedPage:
    """`references` has a `ReferenceRun` for each `RunTrack` that the page built, and `tracks` has those tracks."""

    def __init__(self, page_name, data, /, **params):
        server, initialize = _get_client(data).handler, RunTrack.__init__
        query = REGISTRY.schema.encode_query({"data": "upload", **params})
        with patch.object(RunTrack, "__init__", autospec=True, side_effect=initialize) as spy:
            page = server.build_valid_page(UrlState.from_query(REGISTRY.schema, page_name, query))
        assert not page.source.url_state.warnings
        self.link = f"{page_name}?{query}"
        self.scene, self.quiz, self.context = page.scene, page.chrome.quiz, page.source.context
        self.notices = page.chrome.notices
        self.tracks = [call.args[0] for call in spy.call_args_list]
        self.track_steps = [get_series(call.args[2]).astype(int) for call in spy.call_args_list]
        self.references = [self._find_reference(track.run) for track in self.tracks]
        self.charts = [panel for panel in self.scene.panels if isinstance(panel, Chart)]
        self.runs = {run.name: run for run in self.scene.runs}
        self.fit = get_reference_fit(self.context.data, False)

    def _find_reference(self, run):
        for data in self.context.data, self.context.unscaled_data, self.context.unscaled_data.scaled():
            if run.bowl in (data.bowl, data.bowl.fix_intercept()):
                fit = get_reference_fit(data, run.bowl.intercept_fixed)
                return get_reference_run(fit, run.alpha, run.start, run.update)
        raise AssertionError(f"{self.link} draws a run on other data than its own.")

    def list_paths(self, chart):
        return [mark for mark in chart.marks if isinstance(mark, Path)]

    def list_sentences(self):
        """Return the sentences of the verdicts and of the explanation, at the first frame and at the last."""
        texts = [widget.text for widget in self.scene.verdicts if isinstance(widget, Paragraph)]
        texts += [self.quiz.explanation] if self.quiz else []
        paragraphs = {render_text(text, frame) for text in texts for frame in (0, -1)}
        return sorted({sentence for paragraph in paragraphs for sentence in re.split(r"(?<=[.?]) (?!It )", paragraph)})

    def list_subject_references(self, sentence):
        """Return the reference runs that `sentence` can be about."""
        if match := re.search(rf"α = {_NUMBER}", sentence):
            first = self.references[0]
            return [get_reference_run(first.fit, float(match[1]), first.start, first.update)]
        updates = [update for subject, update in _UPDATES_BY_SUBJECT.items() if sentence.startswith(subject)]
        return [reference for reference in self.references if not updates or reference.update in updates]

    def list_other_runs(self):
        """Return the drawn runs that are not batch gradient descent on the data, and so have no reference."""
        return [run for run in self.scene.runs if all(run.cost is not track.cost for track in self.tracks)]

    def compute_distances(self, run):
        """Return the RMS distance from the best line at each frame of a drawn run, by the literal sum."""
        data, optimum = self.context.data, self.fit.optimum.astype(float)
        with np.errstate(all="ignore"):
            offsets = np.column_stack([get_series(run.theta0), get_series(run.theta1)]) - optimum
            return np.nan_to_num(np.sqrt(((offsets[:, :1] + offsets[:, 1:] * data.x) ** 2).mean(axis=1)), nan=np.inf)

    def assert_runs_match_references(self):
        for track, steps, reference in zip(self.tracks, self.track_steps, self.references, strict=True):
            drawn = np.column_stack([get_series(value) for value in (*track.theta, track.cost)])
            for frame in {0, len(steps) // 3, len(steps) - 1}:
                theta = reference.compute_theta(int(steps[frame]))
                distance = reference.fit.compute_distance(theta)
                if distance > 1e140:
                    assert drawn[frame, 2] > 1e270, self.link
                    continue
                error = reference.fit.compute_distance(drawn[frame, :2], theta)
                assert error <= 1e-5 * distance + 1e-3 * reference.fit.tolerance, self.link
                expected_cost = reference.fit.min_cost + distance**2 / 2
                assert abs(drawn[frame, 2] - expected_cost) <= 1e-5 * (expected_cost + reference.fit.tolerance**2), (
                    self.link
                )

    def assert_sentences_are_true(self):
        """Return the number of claims that were checked."""
        claim_count = 0
        for sentence in self.list_sentences():
            for is_true in self._check_claims(sentence):
                assert is_true, (self.link, sentence)
                claim_count += 1
        return claim_count

    def _check_claims(self, sentence):
        costs = [get_series(run.cost) for run in self.list_other_runs()]
        if match := re.search(r"[Cc]onverge[sd]?(?: first,| to the best line)? at step (\d(?:,\d{3}|\d)*)", sentence):
            step = int(match[1].replace(",", ""))
            references = self.list_subject_references(sentence)
            yield any(run.arrives_at(step) for run in references) or any(cost[-1] <= cost[0] for cost in costs)
        if re.search(r"\bdiverges\b", sentence):
            references = self.list_subject_references(sentence)
            yield any(run.growth_rate > 0 for run in references) or any(not cost[-1] < cost[0] for cost in costs)
        if "never settles" in sentence:
            yield any(abs(run.growth_rate) < 1e-10 for run in self.list_subject_references(sentence))
        if re.search(r"(?<!no )winner|\btie\b|Converging|head for", sentence):
            all_costs = [get_series(run.cost) for run in self.scene.runs]
            yield any(run.growth_rate < 0 for run in self.references) or any(cost[-1] < cost[0] for cost in all_costs)
        for alpha in re.findall(rf"(?:Any α up to|Try) {_NUMBER}", sentence) if self.references else ():
            first = self.references[0]
            yield get_reference_run(first.fit, float(alpha), first.start, first.update).growth_rate < 0
