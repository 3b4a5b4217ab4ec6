"""Rolling-bearing fault diagnosis from vibration.

The public names load on first use, so that ``import bearingdx`` and the command line start at once.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bearingdx.bearing.geometry import Geometry as Geometry
    from bearingdx.classifiers.cnn import CnnClassifier as CnnClassifier
    from bearingdx.classifiers.cnn import CnnSvmClassifier as CnnSvmClassifier
    from bearingdx.classifiers.elm import ElmClassifier as ElmClassifier
    from bearingdx.classifiers.elm import KernelElmClassifier as KernelElmClassifier
    from bearingdx.classifiers.network import BpClassifier as BpClassifier
    from bearingdx.classifiers.recurrent import BiLstmClassifier as BiLstmClassifier
    from bearingdx.classifiers.recurrent import CnnBiLstmClassifier as CnnBiLstmClassifier
    from bearingdx.classifiers.recurrent import CnnLstmClassifier as CnnLstmClassifier
    from bearingdx.classifiers.recurrent import LstmClassifier as LstmClassifier
    from bearingdx.decomposition.vmd import vmd as vmd
    from bearingdx.diagnosis.label_free import diagnose as diagnose
    from bearingdx.errors import InputError as InputError
    from bearingdx.modal.experts import ExpertsClassifier as ExpertsClassifier
    from bearingdx.model.bank_features import BankFeatures as BankFeatures
    from bearingdx.model.storage import load_model as load_model
    from bearingdx.optimisers.minimize import minimize as minimize
    from bearingdx.readers.front import read as read
    from bearingdx.signal.recording import Recording as Recording

_HOMES = {
    "BankFeatures": "model.bank_features",
    "BiLstmClassifier": "classifiers.recurrent",
    "BpClassifier": "classifiers.network",
    "CnnBiLstmClassifier": "classifiers.recurrent",
    "CnnClassifier": "classifiers.cnn",
    "CnnLstmClassifier": "classifiers.recurrent",
    "CnnSvmClassifier": "classifiers.cnn",
    "ElmClassifier": "classifiers.elm",
    "ExpertsClassifier": "modal.experts",
    "Geometry": "bearing.geometry",
    "InputError": "errors",
    "KernelElmClassifier": "classifiers.elm",
    "LstmClassifier": "classifiers.recurrent",
    "Recording": "signal.recording",
    "diagnose": "diagnosis.label_free",
    "load_model": "model.storage",
    "minimize": "optimisers.minimize",
    "read": "readers.front",
    "vmd": "decomposition.vmd",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bearingdx' has no attribute {name!r}")
    globals()[name] = resolve_name(f"bearingdx.{_HOMES[name]}:{name}")
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
