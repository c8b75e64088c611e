import contextlib
import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bench_arm.course import Course
from steadyhand_base.errors import InputError
from steadyhand_lab.experiments.grid import expand, read_course, read_sweep
from steadyhand_lab.experiments.trial import Trial

SWEEP = """\
runs: 50
gain: 0.9
cells:
  - {kind: [velocity, absolute], chunk: [1, 4]}
  - {kind: relative, gain: 1, course: {rate: 40}}
"""
TRIALS = [
    *(
        Trial(kind=kind, chunk=chunk, runs=50, gain=0.9)
        for kind in ("velocity", "absolute")
        for chunk in (1, 4)
    ),
    Trial(kind="relative", runs=50, gain=1, course=Course(rate=40)),
]
AS_JSON = json.dumps(yaml.safe_load(SWEEP))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweeps")

    def read(content, name="sweep.yaml"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sweep(folder / name)

    return read


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (SWEEP, "sweep.yaml"),
        (SWEEP.replace("\n", "\r\n\r\n").encode("utf-8-sig"), "sweep.yml"),
        (SWEEP.encode("utf-16"), "sweep.txt"),
        (SWEEP.upper(), "SWEEP.YAML"),
        ("---\n# a title\n" + SWEEP.replace("0.9", "9e-1").replace("50", "'50'"), "sweep.yaml"),
        (AS_JSON, "sweep.json"),
        (AS_JSON, "sweep.yaml"),
        (AS_JSON.encode("utf-8-sig"), "SWEEP.JSON"),
    ],
    ids=range(8),
)
def test_a_file_gives_its_cells_in_order_however_it_was_saved(read, content, name):
    assert read(content, name) == TRIALS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0", "not UTF-8 text"),
        ("[1, 2]", "should be a mapping"),
        ("cells: []", "cells should be a list"),
        ("cells: [{kind: absolute}, 3]", "cells[1] should be a mapping"),
        ("cells: [{chunk: 3}]", "cells[0].kind is missing"),
        (
            "cells: [{kind: absolut}]",
            'cells[0].kind is "absolut". Choose from: velocity, relative, absolute.',
        ),
        ("cells: [{kind: absolute, chunck: 1}]", '"chunck" is not a key'),
        ("{kind: absolute, run: 1}", '"run" is not a key'),
        ("{kind: absolute, Kind: velocity}", "one key twice"),
        ("{kind: absolute, chunk: []}", "chunk lists 0 values"),
        ("{kind: absolute, chunk: 0}", "chunk is 0"),
        ("{kind: absolute, delay: yes}", "delay is true or false"),
        ("{kind: absolute, gain: .nan}", "gain is nan"),
        ("{kind: absolute, latency: 24}", "at least 25 steps"),
        ("{kind: absolute, course: {posts: [[0.2, 0.5], [0.1, 0.5]]}}", "x must rise"),
        ("{kind: absolute, course: {rate: 1000, time_limit: 100}}", "100000 steps"),
        (
            "{kind: absolute, chunk: &a [1,2,3,4,5,6,7,8,9,10], delay: *a, seed: *a, runs: *a, gain: *a}",
            "100,000 cells",
        ),
        (
            json.dumps({"cells": [{"kind": "absolute", "course": {"rate": rate}} for rate in range(20, 60)]}),
            "40 different",
        ),
        ("[" * 900, "nested too deeply"),
        ("# " + "x" * 2**21, "larger than"),
    ],
    ids=lambda given: repr(given)[:40],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(read, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content)


@pytest.mark.parametrize("name", ["sweep.json", "sweep.yaml"])
def test_a_file_cut_short_is_refused(read, name):
    for length in range(len(AS_JSON)):
        with pytest.raises(InputError):
            read(AS_JSON[:length], name)


_KEYS = st.sampled_from(["cells", *Trial.model_fields, *Course.model_fields])
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.dictionaries(_KEYS, _VALUES, max_size=2), st.booleans())
def test_any_document_is_refused_or_gives_trials_that_describe_themselves(document, as_course):
    trials = []
    with contextlib.suppress(InputError):
        trials = expand({"kind": "absolute", **({"course": document} if as_course else document)})
    for trial in trials:
        assert expand(json.loads(json.dumps(trial.described()))) == [trial]


def test_a_sweep_file_lends_its_course(tmp_path):
    (path := tmp_path / "mine.yaml").write_text("kind: absolute\ncourse: {links: [0.6, 0.6]}")
    assert read_course(path) == Course(links=(0.6, 0.6))
    path.write_text("links: [0.6, 0.6]")
    with pytest.raises(InputError, match="no course key"):
        read_course(path)
