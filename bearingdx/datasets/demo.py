"""The simulated data set: several bearings in each state, every bearing at every speed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from bearingdx.signal.noise import derive_seed
from bearingdx.signal.recording import Recording


@dataclass(frozen=True)
class Demo:
    root: Path
    states: tuple[str, ...]
    bearings: int
    rpm: tuple[float, ...]
    seconds: float

    simulated = True
    credit = "Simulated by bearingdx"

    def __len__(self) -> int:
        return len(self.states) * self.bearings * len(self.rpm)

    def files(self) -> dict[str, Path]:
        return {}

    def recordings(self, seed: int) -> Iterator[Recording]:
        from bearingdx.datasets.simulator import FS, GEOMETRY, SimulatedBearing

        for state, number in product(self.states, range(1, self.bearings + 1)):
            name = f"{state}-{number}"
            rng = np.random.default_rng(derive_seed(seed, "bearing", name))
            faults = [] if state == "healthy" else state.split("+")
            # From a fault that the noise nearly hides to one four times as strong.
            bearing = SimulatedBearing.draw(faults, 0.25 * 4 ** rng.random(), rng)
            for rpm in self.rpm:
                condition = f"{rpm:.10g}rpm"
                rng = np.random.default_rng(derive_seed(seed, "recording", name, condition))
                yield Recording(
                    signal=bearing.record(rpm, self.seconds, rng).astype(np.float32),
                    fs=FS,
                    name=f"{name}@{condition}",
                    label=state,
                    bearing_id=name,
                    condition=condition,
                    rpm=rpm,
                    orders=GEOMETRY.orders(),
                )
