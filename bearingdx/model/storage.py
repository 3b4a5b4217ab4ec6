"""A model's folder: ``model.json`` beside the classifier's files. Nothing in it is pickled."""

import hashlib
import json
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name

from bearingdx.decomposition.bank import make_bank
from bearingdx.errors import InputError, check_version
from bearingdx.files import hash_json
from bearingdx.model.trained import Model, make_classifier
from bearingdx.model.weights import FILES, dump_state, load_state
from bearingdx.params.method import Method
from bearingdx.segmentation.band import Band

FORMAT_VERSION = 1


def save_model(model: Model, path: str | PathLike[str]) -> None:
    folder = Path(path)
    folder.mkdir(parents=True)
    files = dump_state(model.classifier)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    description = {
        "format_version": FORMAT_VERSION,
        "classes": model.classes,
        "band": asdict(model.band),
        "window": model.window,
        "unit": model.unit,
        "temperature": model.temperature,
        "bank": model.bank,
        "method": model.method.model_dump(mode="json"),
        "sha256": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    }
    # Of the content, not the bytes, which a change of line endings would alter.
    description["checksum"] = hash_json(description)
    (folder / "model.json").write_text(json.dumps(description, indent=2) + "\n")


def load_model(path: str | PathLike[str]) -> Model:
    """Open a model folder, such as ``data/train/gjo-cnn-svm/model``. No code in it is run."""
    folder = Path(path)
    if not (folder / "model.json").exists() and (folder / "model/model.json").exists():
        folder /= "model"  # The stage's folder was named.

    def verified(name: str) -> bytes:
        content = (folder / name).read_bytes()
        if hashlib.sha256(content).hexdigest() != description["sha256"][name]:
            raise InputError(f"{folder / name}: damaged; it does not match its checksum")
        return content

    try:
        description = json.loads((folder / "model.json").read_bytes())
        check_version(folder, description["format_version"], FORMAT_VERSION)
        if description.pop("checksum") != hash_json(description):
            raise InputError(f"{folder / 'model.json'}: damaged; it does not match its checksum")
        method, bank = Method.model_validate(description["method"]), make_bank(description["bank"])
        scorer = method.classifier.scorer
        classifier = resolve_name(scorer)() if scorer else make_classifier(method, len(bank), 0)
        band, window, unit = Band(**description["band"]), description["window"], description["unit"]
        model = Model(method, band, window, bank, classifier, unit, description["temperature"])
        load_state(
            classifier, {name: verified(name) for name in FILES if name in description["sha256"]}
        )
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder}: not a readable model folder ({type(error).__name__}: {error})"
        ) from error
    return model
