import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bench_arm.cell.tables import numbered_table
from steadyhand_base.errors import InputError
from steadyhand_lab.table_files import parse_numbers, read_pushes, read_tables

TABLE = numbered_table(0)
STORED = TABLE.model_dump(mode="json")
PUSH = {"table": 0, "glass": 1, "start": [0.4, -0.2], "heading": 0, "reach": 0.05, "travel": 0.02}


def test_numbers():
    assert parse_numbers("7, 10-12") == [7, 10, 11, 12]
    for text in ("", "5-3", "-1", "1-", "a", "0-999999999999"):
        with pytest.raises(InputError, match=r"^numbers "):
            parse_numbers(text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.json", json.dumps([STORED]).encode()),
        ("one.JSON", json.dumps(STORED, indent=2).replace("\n", "\r\n").encode("utf-8-sig")),
        ("wide.json", json.dumps({"tables": [{**STORED, "kind": "Straight_Glass"}]}).encode("utf-16")),
        ("list.yaml", yaml.safe_dump([STORED]).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert [table.model_dump(mode="json") for table in read_tables(tmp_path / name)] == [STORED]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (json.dumps([STORED])[:-30], "is not valid JSON"),
        ("[" * 10**5, "nested too deeply"),
        ("3", "should hold a list"),
        (json.dumps([STORED, STORED]), "2 tables have the number 0"),
        (json.dumps([{**STORED, "kind": "mug"}]), r"tables\[0\].kind is \"mug\". Choose from"),
    ],
    ids=range(6),
)
def test_a_bad_file_of_tables_names_its_fault(tmp_path, content, message):
    (tmp_path / "t.json").write_text(content)
    with pytest.raises(InputError, match=message):
        read_tables(tmp_path / "t.json")


@pytest.mark.parametrize(
    ("key", "value"), [("table", 5), ("glass", 4), ("start", [400, -200]), ("travel", -1)]
)
def test_a_bad_push_names_its_key(tmp_path, key, value):
    (tmp_path / "p.json").write_text(json.dumps([PUSH, {**PUSH, key: value}]))
    with pytest.raises(InputError, match=rf"pushes\[1\].{key} is"):
        read_pushes(tmp_path / "p.json", [TABLE])


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5), st.lists, max_leaves=4
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(key=st.sampled_from(list(STORED["glasses"][0])), value=ANYTHING)
def test_any_value_is_read_or_refused_in_one_line(tmp_path_factory, key, value):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps({**STORED, "glasses": [{**STORED["glasses"][0], key: value}]}))
    try:
        said = str(len(read_tables(path)))
    except InputError as error:
        said = str(error)
    assert said == "1" or ("glasses[0]" in said and "\n" not in said)
