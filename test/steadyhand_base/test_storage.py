import json
import subprocess
import sys

import numpy as np
import pytest
from commands import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save_file

from steadyhand_base.errors import InputError, SteadyhandError
from steadyhand_base.storage import load_arrays, reading, save_arrays, whole, write_text

_PRELUDE = """
import pathlib, resource, signal, sys
from steadyhand_base.storage import *
path = pathlib.Path(sys.argv[1])
"""


def run_python(code, path):
    command = [sys.executable, "-c", f"{_PRELUDE}\n{code}", path]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "write", ["write_text(path, 'new' * 999)", "save_arrays(path, '', {'x': [0] * 999}, {})"]
)
def test_a_write_that_finds_no_room_names_the_file_and_leaves_the_old_one(tmp_path, write):
    write_text(path := tmp_path / "kept", "old")
    done = run_python(f"resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); {write}", path)
    assert f"SteadyhandError: {path} can't be written: File too large." in done.stderr
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_kill_in_the_middle_of_a_write_leaves_the_old_file(tmp_path):
    write_text(path := tmp_path / "kept", "old")
    done = run_python("with whole(path) as new: new.write_text('half'); signal.raise_signal(9)", path)
    assert done.returncode == -9
    assert path.read_text() == "old"


def test_a_folder_appears_whole_or_not_at_all(tmp_path):
    def fill(*names):
        with whole(tmp_path / "folder") as scratch:
            scratch.mkdir()
            for name in names:
                (scratch / name).write_text(name)

    with pytest.raises(SteadyhandError, match="folder can't be written"):
        fill("a", "absent/b")
    assert not any(tmp_path.iterdir())
    fill("a")
    assert (tmp_path / "folder" / "a").read_text() == "a"


def test_a_file_that_memory_cannot_hold_is_named(tmp_path):
    with pytest.raises(InputError, match="large is too large for the memory"), reading(tmp_path / "large"):
        bytes(2**62)


def test_arrays_come_back_with_their_origin(tmp_path):
    strided = np.arange(12.0).reshape(3, 4).T
    save_arrays(tmp_path / "a", "test/1", {"x": strided}, {"seed": 3})
    arrays, about = load_arrays(tmp_path / "a", "test/1")
    assert (arrays["x"] == strided).all()
    assert about == {"seed": 3}
    with pytest.raises(InputError, match="holds test/1, not test/2"):
        load_arrays(tmp_path / "a", "test/2")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(share=st.floats(0, 1, exclude_max=True), zeros=st.booleans())
def test_a_file_cut_anywhere_is_refused_even_if_zeros_make_up_its_length(tmp_path_factory, share, zeros):
    path = tmp_path_factory.mktemp("cut") / "a"
    save_arrays(path, "test/1", {"x": np.ones(50)}, {})
    content = path.read_bytes()
    path.write_bytes(content[: int(share * len(content))].ljust(zeros * len(content), b"\0"))
    with pytest.raises(InputError, match=r"is not a whole test/1 file|fail their checksum"):
        load_arrays(path, "test/1")


@pytest.mark.parametrize(("dtype", "count"), [("BF16", 1), ("F8_E4M3", 2)])
def test_numbers_that_numpy_lacks_are_refused(tmp_path, dtype, count):
    array = {"dtype": dtype, "shape": [count], "data_offsets": [0, 2]}
    header = json.dumps({"__metadata__": {"format": "test/1", "about": "{}"}, "x": array}).encode()
    (tmp_path / "a").write_bytes(len(header).to_bytes(8, "little") + header + b"ab")
    with pytest.raises(InputError, match="float"):
        load_arrays(tmp_path / "a", "test/1")


def test_a_file_with_no_checksum_is_refused(tmp_path):
    save_file({"x": np.ones(2)}, tmp_path / "a", {"format": "test/1", "about": "{}"})
    with pytest.raises(InputError, match="checksum"):
        load_arrays(tmp_path / "a", "test/1")
