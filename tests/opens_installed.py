"""Run by .ci/installed: the installed command opens its window and its solver answers."""

import sys
from importlib.util import find_spec

from marginlab.core import fit_svm
from marginlab.main import main
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

assert find_spec("marginlab").submodule_search_locations[0].startswith(sys.prefix)
assert find_spec("core") is None and find_spec("gui") is None
assert abs(fit_svm([[3, 3], [4, 3], [1, 1]], [1, 1, -1], margin="hard").b + 2) < 1e-9

run_loop = QApplication.exec


def until_solved(app):
    (window,) = (each for each in app.topLevelWidgets() if hasattr(each, "document"))

    def look():
        if window.document.solver.is_current:
            window.close()
            app.exit(window.document.frame.result.status != "solved")

    timer = QTimer(interval=20)
    timer.timeout.connect(look)
    timer.start()
    return run_loop()


QApplication.exec = until_solved
sys.exit(main())
