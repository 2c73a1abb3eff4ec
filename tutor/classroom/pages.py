"""Web pages that need nothing else: no scripts, and nothing to load. What users typed stays text."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from tutor.acoustics.sound import MAX_DURATION_S
from tutor.classroom.assignments import Assignment, is_sentence
from tutor.resources import ASSETS
from tutor.saving import replacing

if TYPE_CHECKING:
    import jinja2


def render(name: str, /, **values: object) -> bytes:
    """`assets/pages/<name>.html`, filled in."""
    return _templates().get_template(f"{name}.html").render(values).encode("utf-8", "replace")


def write_sheet(assignment: Assignment, path: Path) -> None:
    """The list to print or send, with how to read it into a phone."""
    lines = assignment.lines()
    long = any(is_sentence(line) or line.speaker for _, line in lines)
    page = render("sheet", assignment=assignment, lines=lines, long=long, minutes=MAX_DURATION_S // 60)
    with replacing(path) as file:
        file.write(page)


@cache
def _templates() -> "jinja2.Environment":
    import jinja2

    loader = jinja2.FileSystemLoader(ASSETS / "pages")
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
