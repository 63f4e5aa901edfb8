"""Tables and untrusted text, for a terminal."""

from collections.abc import Sequence
from unicodedata import east_asian_width


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if not rows:
        return
    table = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [min(48, max(map(_width, column))) for column in zip(*table, strict=True)]
    print(f"{title} ({len(rows)})")
    for row in table:
        print(
            "".join(f"  {cell}{' ' * (width - _width(cell))}" for cell, width in zip(row, widths, strict=True)).rstrip()
        )
    print()


def printable(text: str) -> str:
    """Anyone on the broker may have written it, so it must not steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def model_output(output: str) -> str:
    """A repaired output has a line for each attempt."""
    return output.replace("\n", "  then  ") or "(no call)"


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
