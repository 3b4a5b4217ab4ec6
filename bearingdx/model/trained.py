"""A trained model: everything needed to go from a raw recording to a label."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bearingdx.bearing.orders import Bearing
from bearingdx.classifiers.scorer import probabilities
from bearingdx.decomposition.bank import Bank
from bearingdx.diagnosis.votes import Prediction, vote
from bearingdx.errors import InputError
from bearingdx.features.extractor import Extractor
from bearingdx.params.method import Method
from bearingdx.segmentation.band import MAX_DECIMATION, Band
from bearingdx.segmentation.windows import cut
from bearingdx.signal import Array
from bearingdx.signal.rates import rates_of
from bearingdx.signal.recording import Recording, check_recording
from bearingdx.signal.sensor import sensor_trouble
from bearingdx.signal.units import unit_factor

# A recording that holds under a sixteenth of the model's band is refused.
_LEAST_SHARE = 16


@dataclass(frozen=True)
class Model:
    method: Method
    band: Band
    window: int
    bank: Bank
    classifier: Any
    unit: str | None
    """That of the training data, if its files stated one."""
    temperature: float

    @property
    def classes(self) -> list[str]:
        return self.classifier.classes_.tolist()

    @property
    def extractor(self) -> Extractor:
        return Extractor(self.bank, self.method.vmd, self.method.decompose, self.method.features)

    def predict(self, recording: Recording) -> Prediction:
        """Bring a recording to the model's rate, band and unit, and label its consecutive windows.

        If the recording or the training data states no unit, the two are taken to be the same. The
        modal method also uses the recording's ``rpm`` and ``orders``, if it has both.
        """
        check_recording(recording)
        signal = self._convert(recording)
        starts = np.arange(0, signal.size - self.window + 1, self.window)
        windows = cut(signal, starts, self.window)
        scores, novelty = self.classifier.assess(self._features(windows, recording))
        return vote(
            self.classes,
            probabilities(by_window(scores, len(windows)), self.temperature),
            calibrated=self.classifier.calibrated,
            novel=by_window(novelty, len(windows)) > 1,
            starts=starts,
            caveat=self._caveat(recording, windows),
        )

    def predict_windows(
        self, windows: ArrayLike, *, rpm: float | None = None, orders: Bearing | None = None
    ) -> NDArray[np.str_]:
        """Label ``(count, window)`` samples that are already at the model's rate and band."""
        rows = np.asarray(windows)
        if rows.ndim != 2 or rows.shape[1] != self.window:
            raise InputError(f"windows must have shape (count, {self.window}), got {rows.shape}")
        known = Recording(rows.ravel(), self.band.fs, "the windows", rpm=rpm, orders=orders)
        scores = score_windows(self.classifier, self._features(rows, known), len(rows))
        return self.classifier.classes_[scores.argmax(axis=1)]

    def _convert(self, recording: Recording) -> Array:
        name, fs = recording.name, recording.fs
        least, most = self.band.least_fs / _LEAST_SHARE, MAX_DECIMATION * self.band.fs
        if not least <= fs <= most:
            raise InputError(
                f"{name}: sampled at {fs:g} Hz, but the model needs from {least:g} to {most:g} Hz"
            )
        factor = unit_factor(recording.unit, self.unit) if recording.unit and self.unit else 1
        if factor is None:
            raise InputError(f"{name}: is in {recording.unit}, but the model needs {self.unit}")
        signal = self.band.apply(np.multiply(recording.signal, factor, dtype=np.float64), fs)
        if not np.isfinite(signal).all():
            raise InputError(f"{name}: holds values too large to be vibration")
        if signal.size < self.window:
            raise InputError(
                f"{name}: lasts {recording.signal.size / fs:.3g} s, but a window takes "
                f"{self.window / self.band.fs:.3g} s"
            )
        if self.unit and not recording.unit and self.method.decompose.statistics.follows_gain:
            warnings.warn(
                f"{name}: states no unit, and is taken to be in {self.unit}", stacklevel=3
            )
        return signal

    def _caveat(self, recording: Recording, windows: Array) -> str | None:
        """Why no label can be relied on for this recording, whatever the classifier says."""
        too_slow = None
        if not self.band.fits_in(fs := recording.fs):
            too_slow = (
                f"at {fs:g} Hz it lacks part of the band that the model learnt from; train a model "
                f"with segment.fs at {fs:g}"
            )
            warnings.warn(f"{recording.name}: {too_slow}", stacklevel=3)
        if recording.rpm == 0:
            return "the machine is stopped"
        return sensor_trouble(recording.signal, windows) or too_slow

    def _features(self, windows: Array, source: Recording) -> Array:
        rates = rates_of(source.rpm, source.defect_orders, self.band.fs)
        return self.extractor(windows, np.tile(rates, (len(windows), 1)))


def make_classifier(method: Method, settings: int, seed: int) -> Any:
    """A method's untrained classifier, told how the features of so many settings are laid out."""
    waveforms = method.decompose.statistics.gives_samples
    channels = settings * (method.decompose.selection.signals if waveforms else 1)
    return method.classifier.make(n_channels=channels or 1, waveforms=waveforms, random_state=seed)


def score_windows(classifier: Any, features: Array, windows: int) -> Array:
    """``(windows, classes)``."""
    return by_window(classifier.class_scores(features), windows)


def by_window(rows: Array, windows: int) -> Array:
    """A window that has a row per group gets their mean."""
    return rows.reshape(windows, -1, *rows.shape[1:]).mean(axis=1)
