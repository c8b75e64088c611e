from typing import Literal

import pytest
from pydantic import Field

from steadyhand_base.errors import InputError
from steadyhand_base.settings import Settings


class Inner(Settings):
    kind: Literal["velocity", "absolute"]
    gain: float = Field(1.0, gt=0)


class Outer(Settings):
    cells: tuple[Inner, ...]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ({"kind": "absolut"}, 'cells[0].kind is "absolut". Choose from: velocity, absolute.'),
        ({}, "cells[0].kind is missing."),
        ({"kind": "absolute", "gain": 0}, "cells[0].gain is 0. It should be greater than 0."),
        ({"kind": "absolute", "gain": float("nan")}, "cells[0].gain is nan. It should be a finite number."),
        ({"kind": "absolute", "gian": 1}, 'cells[0]: "gian" is not a key. Choose from: kind, gain.'),
        (3, "cells[0] is 3. It should be a mapping of keys to values."),
    ],
)
def test_a_fault_names_its_key_and_what_is_allowed(cell, message):
    with pytest.raises(InputError) as error:
        Outer.parse({"cells": [cell]})
    assert str(error.value) == message


def test_a_huge_value_gives_a_short_message():
    with pytest.raises(InputError) as error:
        Inner.parse({"kind": "x\n" * 10**6})
    assert len(str(error.value)) < 120
    assert "\n" not in str(error.value)
