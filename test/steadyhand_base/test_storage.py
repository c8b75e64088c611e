import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyhand_base.errors import InputError
from steadyhand_base.storage import load_arrays, save_arrays, whole, write_text


def test_a_failed_write_leaves_the_old_file_and_no_scratch(tmp_path):
    write_text(path := tmp_path / "kept.txt", "old")

    def fill_the_disk():
        with whole(path) as scratch:
            scratch.write_text("half")
            raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        fill_the_disk()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_arrays_come_back_with_their_origin(tmp_path):
    strided = np.arange(12.0).reshape(3, 4).T
    save_arrays(tmp_path / "a", "test/1", {"x": strided}, {"seed": 3})
    arrays, about = load_arrays(tmp_path / "a", "test/1")
    assert (arrays["x"] == strided).all()
    assert about == {"seed": 3}
    with pytest.raises(InputError, match="holds test/1, not test/2"):
        load_arrays(tmp_path / "a", "test/2")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(share=st.floats(0, 1, exclude_max=True))
def test_a_file_cut_anywhere_is_refused(tmp_path_factory, share):
    path = tmp_path_factory.mktemp("cut") / "a"
    save_arrays(path, "test/1", {"x": np.zeros(20)}, {})
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match="is not a whole test/1 file"):
        load_arrays(path, "test/1")
