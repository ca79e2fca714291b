"""What the linked views show: functions of a scene, or of a scene and the result that came from it.

Each returns a frozen value, or `Unavailable` with a sentence that says why there is nothing to show.
"""

from .pair import Unavailable
from .terms import terms

__all__ = ["Unavailable", "terms"]
