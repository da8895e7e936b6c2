"""Every constant of a training. The GTA paper states none, so docs/network.md gives the reasons."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Recipe:
    """With no switch on, it trains plain SQN. Times are shares of the training, lengths metres."""

    pda: bool = True
    csa: bool = True
    cross_view: bool = False
    seed: int = 0

    grid: float = 0.32
    sample_points: int = 45_056
    batch: int = 6
    steps: int = 50_000
    learning_rate: float = 0.01
    decay: float = 0.95**100  # of the learning rate, over the whole training
    head_rate: float = 1.0  # times that, for the layers that read a point's own cues
    most_labels: int = 4096  # in a sample
    at_labels: bool = False  # Samples are centred on labels, and not just anywhere.
    half: bool = False  # bfloat16, in the layers that bear it
    settled: float = 1.0  # From then on, batch norm keeps its statistics.

    jitter: float = 0.02
    second_stage: float = 1 / 3
    distance_gain: float = 1.5  # alpha in Eq. 3
    saliency_gain: float = 2.0  # beta in Eq. 3, per metre
    saliency_limit: float = 0.5  # tau in Eq. 4

    least_consistency: float = 0.5  # the lambdas in Eq. 9
    most_consistency: float = 5.0
    warm_up: float = 0.2
    temperature: float = 0.1  # tau in Eq. 11
    paired_points: int = 512  # N in Eqs. 5 and 11, for each sample
    alignment_gain: float = 0.1  # beta in Eq. 13


# For surveys, whose voxels have cues: from random weights, and from trained ones.
AFRESH = Recipe(
    grid=1.0,
    sample_points=3072,
    batch=4,
    learning_rate=0.005,
    decay=0.03,
    most_labels=1536,
    paired_points=128,
    at_labels=True,
)
ONWARD = replace(AFRESH, batch=2, learning_rate=0.0005, head_rate=30, decay=0.05, settled=0)
