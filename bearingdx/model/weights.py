"""A classifier's fitted state as bytes, without pickle.

Arrays go to safetensors, plain values to JSON, and any scikit-learn estimator within to skops.
The classifier's own class is not stored, so loading has no type to trust beyond scikit-learn's.
"""

import io
import json
import re
import warnings
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy

_ARRAYS, _VALUES, _ESTIMATORS = "weights.safetensors", "state.json", "estimators.skops"
FILES = (_ARRAYS, _VALUES, _ESTIMATORS)


def dump_state(classifier: Any) -> dict[str, bytes]:
    """Return the content of each file by name. Equal states give equal bytes."""
    state = {name: value for name, value in vars(classifier).items() if name.endswith("_")}
    state["classes_"] = state["classes_"].tolist()
    arrays = dict(state.pop("weights_"))
    arrays |= {name: state.pop(name) for name in list(state) if isinstance(state[name], np.ndarray)}
    estimators = {name: state.pop(name) for name in list(state) if hasattr(state[name], "fit")}
    files = {
        # safetensors writes an array's memory as it lies, whatever its order.
        _ARRAYS: safetensors.numpy.save({name: a.copy(order="C") for name, a in arrays.items()}),
        _VALUES: json.dumps(state, sort_keys=True).encode(),
    }
    if estimators:
        import skops.io  # It imports all of scikit-learn, and torch.

        files[_ESTIMATORS] = _renumber(skops.io.dumps(estimators))
    return files


def load_state(classifier: Any, files: Mapping[str, bytes]) -> None:
    """Make an unfitted classifier into the one that was dumped."""
    state, arrays = json.loads(files[_VALUES]), safetensors.numpy.load(files[_ARRAYS])
    state |= {name: arrays.pop(name) for name in list(arrays) if name.endswith("_")}
    if _ESTIMATORS in files:
        import skops.io
        from sklearn.exceptions import InconsistentVersionWarning

        # The tests hold each released model to its answers, under the scikit-learn of today.
        with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
            state |= skops.io.loads(files[_ESTIMATORS])
    vars(classifier).update(state, classes_=np.array(state["classes_"]), weights_=arrays)


def _renumber(archive: bytes) -> bytes:
    """Replace the memory addresses and times in a skops archive by serial numbers.

    Otherwise retraining to the same model would look like a change to the stamps and to DVC.
    """
    serials: dict[bytes, bytes] = {}

    def serial(match: re.Match[bytes]) -> bytes:
        return match[1] + serials.setdefault(match[2], b"%d" % (len(serials) + 1))

    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(result, "w") as new:
        schema = re.sub(rb'(?m)^( *"__id__": | *"file": ")(\d+)', serial, old.read("schema.json"))
        for name in old.namelist():
            renamed = re.sub(rb"^()(\d+)", serial, name.encode()).decode()
            new.writestr(
                zipfile.ZipInfo(renamed), schema if name == "schema.json" else old.read(name)
            )
    return result.getvalue()
