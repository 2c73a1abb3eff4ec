"""The word lists of HSK levels 1 to 6."""

from functools import cache
from string import ascii_lowercase

from tutor.lists.items import Drill, Item
from tutor.resources import asset_table
from tutor.study.course.units import spaced

LEVELS = range(1, 7)


@cache
def hsk_list(level: int) -> Drill:
    """Its items carry no meanings: `Item.gloss` looks those up in CC-CEDICT."""
    return Drill(
        f"HSK {level}",
        tuple(
            Item(spaced(word), word.rstrip(ascii_lowercase + "12345?"), guessed=word.endswith("?"))
            for word in asset_table("hsk")[str(level)].split()
        ),
    )
