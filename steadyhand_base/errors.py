"""Failures that Steadyhand can name. Each message is one line that says the cause."""


class SteadyhandError(Exception):
    """A run could not go on. The command line exits with 1."""


class InputError(SteadyhandError):
    """A setting, file or message is wrong. The command line exits with 2."""
