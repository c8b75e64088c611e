"""Users' text stays text when a CSV is opened in a spreadsheet."""


def inert(text: str) -> str:
    """A leading apostrophe keeps it from being run as a formula."""
    return f"'{text}" if text.startswith(tuple("=+-@\t\r")) else text
