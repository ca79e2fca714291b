"""Save, Save as, and the question before work is discarded."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from core.files.scenes import SUFFIX

from .asking import ask, ask_path_to_write
from .jobs import Origin, write_scene
from .recent import remember

if TYPE_CHECKING:
    from .hub import Files

Then = Callable[[], object]


def save(files: "Files", then: Then = lambda: None) -> None:
    """`then` runs only once the file is safely written."""

    def begin() -> None:
        if files.origin.path:
            _write(files, Path(files.origin.path), files.origin.stamp, then)
        else:
            save_as(files, then)

    # An earlier save may be about to change the path or its stamp.
    files.lane("saving").after(begin)


def save_as(files: "Files", then: Then = lambda: None) -> None:
    ask_path_to_write(
        files.window, "Save the scene", files.origin.name, SUFFIX, lambda path: _write(files, path, 0, then)
    )


def settle(files: "Files", then: Then) -> None:
    """Call `then` as soon as it can lose nothing that the user wants to keep."""

    def decide() -> None:
        if not files.document.is_modified:
            then()
            return
        ask(
            files.window,
            f"Save the changes to “{files.origin.name}”?",
            "They will be lost otherwise.",
            # Settled anew, since the user can go on editing while a save lasts.
            {"Save": lambda: save(files, lambda: settle(files, then)), "Discard": then},
        )

    files.document.end_drag()
    files.lane("saving").after(decide)


def _write(files: "Files", path: Path, stamp: int, then: Then) -> None:
    document = files.document
    document.end_drag()
    contents, revision = document.contents, document.revision

    def finish(origin: Origin | None) -> None:
        if origin is None:
            ask(
                files.window,
                f"“{path.name}” has been changed by another window or program.",
                "Replacing it would lose those changes.",
                {"Save as…": lambda: save_as(files, then), "Replace": lambda: _write(files, path, 0, then)},
            )
            return
        files.origin = origin
        document.mark_saved(revision)
        remember(path)
        files.activity.confirm(f"Saved “{path.name}”")
        then()

    files.lane("saving").run(
        f"Saving “{path.name}”…",
        f"“{path.name}” was not saved, and your work is still here. Try Save as, in another place.",
        write_scene,
        contents.scene,
        contents.lesson,
        contents.slide,
        path,
        stamp,
        done=finish,
    )
