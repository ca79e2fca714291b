"""Published examples, and small inputs of the kinds that break other programs."""

import json
from pathlib import Path

DATA = Path(__file__).parent / "data"


def _load(name):
    return {case["name"]: case for case in json.loads((DATA / name).read_text(encoding="utf-8"))}


WORKED_EXAMPLES = _load("worked_examples.json")
HARD_INPUTS = _load("hard_inputs.json")
