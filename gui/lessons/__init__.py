"""Lessons, and presenting them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..window import Window


def install(window: "Window") -> object:
    return None
