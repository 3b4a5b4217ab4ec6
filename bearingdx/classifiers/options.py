"""The registry of classifiers, with their options and defaults; and the options of tuning."""

from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field, SerializeAsAny

from bearingdx.optimisers import Iterations, Optimiser, Population
from bearingdx.options import Plugin, Section, filled, plugin_of, rising

Rate = Annotated[float, Field(gt=0, le=1)]
Epochs = Annotated[int, Field(ge=1, le=100_000)]
Width = Annotated[int, Field(ge=1, le=4096)]
Widths = Annotated[tuple[Width, ...], AfterValidator(filled), Field(max_length=16)]
Choices = Annotated[tuple[Annotated[float, Field(gt=0)], ...], AfterValidator(filled)]


class ClassifierOptions(Plugin):
    takes_augmented: ClassVar[bool] = False
    """Whether its ``fit`` tells augmented windows from real ones."""
    scorer: ClassVar[str | None] = None
    """Stands in for the target in a loaded model, if that is quicker to import."""


class NetworkOptions(ClassifierOptions):
    """What every network that the shared loop trains has in common."""

    name: str = "network"
    learning_rate: Rate = 0.01
    epochs: Epochs = 150
    patience: int = Field(50, ge=1)
    batch_size: int = Field(64, ge=2)


class CnnOptions(NetworkOptions):
    target = "bearingdx.classifiers.cnn:CnnClassifier"
    name: str = "cnn"


class CnnSvmOptions(CnnOptions):
    target = "bearingdx.classifiers.cnn:CnnSvmClassifier"
    name: str = "cnn-svm"
    svm_c: Choices = (1, 10, 100)


class LstmOptions(NetworkOptions):
    target = "bearingdx.classifiers.recurrent:LstmClassifier"
    name: str = "lstm"
    units: Widths = (64,)
    max_steps: int = Field(32, ge=1)


class BiLstmOptions(LstmOptions):
    target = "bearingdx.classifiers.recurrent:BiLstmClassifier"
    name: str = "bilstm"


class CnnLstmOptions(LstmOptions):
    """The sizes and the rate are those of the CSADBO paper's Table 3."""

    target = "bearingdx.classifiers.recurrent:CnnLstmClassifier"
    name: str = "cnn-lstm"
    filters: Widths = (12, 19)
    units: Widths = (80, 55)
    learning_rate: Rate = 0.0238
    epochs: Epochs = 60


class CnnBiLstmOptions(CnnLstmOptions):
    target = "bearingdx.classifiers.recurrent:CnnBiLstmClassifier"
    name: str = "cnn-bilstm"


class BpOptions(NetworkOptions):
    target = "bearingdx.classifiers.network:BpClassifier"
    name: str = "bp"
    units: Widths = (20,)


class ElmOptions(ClassifierOptions):
    target = "bearingdx.classifiers.elm:ElmClassifier"
    name: str = "elm"
    sizes: Widths = (40, 20, 80, 160)
    optimiser: Optimiser | None = None
    population: Population = 10
    iterations: Iterations = 20


class KernelElmOptions(ClassifierOptions):
    target = "bearingdx.classifiers.elm:KernelElmClassifier"
    name: str = "kernel-elm"
    c: Choices = (100, 1, 10_000)
    gamma: Choices = (1, 0.25, 4)
    max_centres: int = Field(1000, ge=1, le=20_000)


class ExpertsOptions(ClassifierOptions):
    target = "bearingdx.modal.experts:ExpertsClassifier"
    takes_augmented = True
    scorer = "bearingdx.modal.mixture:Mixture"
    name: str = "experts"
    c: Choices = (0.01, 0.1, 1)


CLASSIFIERS = (
    ExpertsOptions,
    CnnOptions,
    CnnSvmOptions,
    LstmOptions,
    BiLstmOptions,
    CnnLstmOptions,
    CnnBiLstmOptions,
    BpOptions,
    ElmOptions,
    KernelElmOptions,
)
ClassifierPlugin = Annotated[SerializeAsAny[ClassifierOptions], plugin_of(*CLASSIFIERS)]


class TuneOptions(Section):
    """The ranges apply to each layer of a network that has options of these names."""

    optimiser: Optimiser = "csadbo"
    population: Population = 10
    iterations: Iterations = 10
    epochs: Epochs = 12
    filters: Annotated[tuple[Width, ...], AfterValidator(rising)] = (5, 50)
    units: Annotated[tuple[Width, ...], AfterValidator(rising)] = (10, 200)
    learning_rate: Annotated[tuple[Rate, ...], AfterValidator(rising)] = (0.001, 0.2)
    prune: bool = True
