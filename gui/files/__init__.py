"""Opening, saving, recovering and exporting. Workers import this package, so it loads no Qt itself."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..window import Window
    from .hub import Files


def install(window: "Window") -> "Files":
    from .hub import Files
    from .menus import add_commands

    files = Files(window)
    add_commands(window.commands, files)
    return files
