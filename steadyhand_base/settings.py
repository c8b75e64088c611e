"""Settings are declared once, as fields. Flags, file keys and ROS parameters come from them."""

import reprlib
from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from steadyhand_base.errors import InputError


class Settings(BaseModel):
    """Frozen, finite, and strict about unknown keys.

    A validator that raises `ValueError` should write a whole sentence that names the key.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        if isinstance(values, Mapping) and cls.model_config.get("extra") == "forbid":
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in values:
                if key not in known:
                    raise ValueError(f"{_shown(key)} is not a key. Choose from: {', '.join(known)}.")
        return values

    @classmethod
    def parse(cls, values: object, where: str = "") -> Self:
        """Check what a user gave. `where` is its place in a file, such as `cells[2]`."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(_explain(error.errors()[0], where)) from None

    def part(self, model: type["Settings"]) -> dict[str, Any]:
        """The settings that `model` has too, as JSON values."""
        return self.model_dump(mode="json", include=set(model.model_fields))

    def changed(self, *keys: str) -> list[str]:
        """Those of `keys` that are not at their defaults."""
        return [key for key in keys if getattr(self, key) != type(self).model_fields[key].default]


def _explain(fault: Mapping[str, Any], where: str) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
    key = (where + "".join(steps)).lstrip(".")
    if fault["type"] == "value_error":
        return f"{key}: {fault['ctx']['error']}" if key else str(fault["ctx"]["error"])
    if fault["type"] == "missing":
        return f"{key} is missing."
    found = f"{key or 'the input'} is {_shown(fault['input'])}."
    if fault["type"] in ("literal_error", "enum"):
        choices = fault["ctx"]["expected"].replace("'", "").replace(" or ", ", ")
        return f"{found} Choose from: {choices}."
    if fault["type"] == "model_type":
        return f"{found} It should be a mapping of keys to values."
    return f"{found} {fault['msg'].replace('Input', 'It', 1)}."


def _shown(value: object) -> str:
    text = reprlib.repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) else text
