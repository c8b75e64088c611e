import json
import math

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyhand_base.errors import InputError
from steadyhand_lab.documents import read_document


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")

    def read(content, name="file.yaml"):
        (folder / name).write_text(content, encoding="utf-8")
        return read_document(folder / name)

    return read


def test_numbers_are_read_as_people_mean_them(read):
    written = "[1e6, 5E-2, -.5, 2., 010, 09, +3, 1_000, 1:30, 0x10, '7', -.inf, 1.2.3]"
    assert read(written) == [10**6, 0.05, -0.5, 2, 10, 9, 3, 1000, "1:30", "0x10", "7", -math.inf, "1.2.3"]


def test_an_alias_shares_values_that_may_be_overridden(read):
    assert read("- &worn {gain: 0.85, gust: 1}\n- {<<: *worn, gust: 0}")[1] == {"gain": 0.85, "gust": 0}


def multiplied(entry):
    levels = (f"n{level}: &n{level} " + entry.replace("@", f"*n{level - 1}") for level in range(1, 60))
    return "\n".join(["n0: &n0 {a: 1}", *levels])


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("cells: [1]\nruns: 2\ncells: [3]", "file.yaml", '"cells" is given twice'),
        ('{"a": {"runs": 1, "runs": 2}}', "file.json", '"runs" is given twice'),
        ("a: 1\n\tb: 2", "file.yaml", "line 2, column 1"),
        ("a:\n\t- 2", "file.yaml", "not tabs"),
        ("[" * 100_000, "file.yaml", "nest"),
        ("a: &a [*a]", "file.yaml", "nested too deeply"),
        ("[" * 100_000, "file.json", "nested too deeply"),
        (multiplied("[@, @]"), "file.yaml", "limit of 1,000,000 values"),
        (multiplied("{<<: [@, @]}"), "file.yaml", "limit of 1,000,000 values"),
        ("a: !!python/name:math.pi", "file.yaml", "constructor"),
        ("a: !!int [1]", "file.yaml", "expected a scalar"),
        ("a: " + "9" * 5000, "file.yaml", "digits"),
    ],
    ids=range(12),
)
def test_a_bad_file_gets_one_line(read, content, name, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(content, name)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("name", ["file.yaml", "file.json"])
def test_text_in_a_windows_code_page_is_named_with_its_line(tmp_path, name):
    (tmp_path / name).write_text('[1,\n"90°"]', encoding="cp1252")
    with pytest.raises(InputError, match="line 2 is not UTF-8 text"):
        read_document(tmp_path / name)


def test_a_folder_is_no_file(tmp_path):
    with pytest.raises(InputError, match="can't be read"):
        read_document(tmp_path)


_WORDS = st.text("abcxyz _-:#", max_size=5)
_DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | _WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(_WORDS, inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(_DOCUMENTS)
def test_what_a_program_wrote_is_read_back(read, document):
    assert read(yaml.safe_dump(document)) == document
    assert read(json.dumps(document)) == document
    assert read(json.dumps(document), "file.json") == document
