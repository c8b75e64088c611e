"""Heavy libraries that serve one feature are extras."""

from importlib.util import find_spec

from steadyhand_base.errors import SteadyhandError


def require_extra(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise SteadyhandError(
                f'{module} is not installed. In a clone of Steadyhand, run: pip install ".[{extra}]"'
            )
