"""The models that have a short name, and the families that any other checkpoint must belong to."""

from __future__ import annotations

from dataclasses import dataclass

NO_MODEL = "none"
UNMEASURED = "unmeasured"
LATEST = "main"


@dataclass(frozen=True)
class Family:
    """`model_types` are as config.json gives them. A text model works with one of `companions`."""

    name: str
    model_types: tuple[str, ...]
    reads_text: bool = True
    companions: tuple[str, ...] = ()


SIGLIP = Family("siglip2", ("siglip",), companions=("dinov2",))
GROUNDING_DINO = Family(
    "grounding-dino", ("grounding-dino", "mm-grounding-dino"), companions=("sam2.1", "sam")
)
OWL = Family("owl", ("owlv2", "owlvit"), companions=("sam2.1", "sam"))
SAM3 = Family("sam3", ("sam3", "sam3_video", "sam3_lite_text"))
SA2VA = Family("sa2va", ("sa2va_chat",))
DINO = Family("dinov2", ("dinov2",), reads_text=False)
SAM2 = Family("sam2.1", ("sam2", "sam2_video"), reads_text=False)
SAM = Family("sam", ("sam",), reads_text=False)
TEXT_FAMILIES = (SIGLIP, GROUNDING_DINO, OWL, SAM3, SA2VA)


@dataclass(frozen=True)
class Model:
    """A checkpoint on Hugging Face. `accuracy` is as docs/models.md measures it."""

    name: str
    family: Family
    repository: str
    megabytes: int
    hardware: str
    revision: str = LATEST
    licence: str = "Apache-2.0"
    accuracy: str = UNMEASURED


CATALOGUE = {
    model.name: model
    for model in (
        Model(
            "siglip2",
            SIGLIP,
            "google/siglip2-base-patch16-224",
            1540,
            "CPU",
            "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",  # pragma: allowlist secret
            accuracy="80.4",
        ),
        Model("siglip2-large", SIGLIP, "google/siglip2-large-patch16-256", 3600, "GPU"),
        Model("siglip2-so400m", SIGLIP, "google/siglip2-so400m-patch16-256", 4600, "GPU"),
        Model(
            "sam3",
            SAM3,
            "facebook/sam3",
            3400,
            "GPU",
            "3c879f39826c281e95690f02c7821c4de09afae7",  # pragma: allowlist secret
            "SAM License, gated",
        ),
        Model(
            "sam3-litetext", SAM3, "vil-uob/sam3-litetext-s0", 2100, "GPU", licence="SAM License"
        ),
        Model("sa2va", SA2VA, "ByteDance/Sa2VA-Qwen3-VL-2B", 10700, "CUDA only"),
        Model(
            "grounding-dino",
            GROUNDING_DINO,
            "IDEA-Research/grounding-dino-tiny",
            690,
            "GPU",
            "a2bb814dd30d776dcf7e30523b00659f4f141c71",  # pragma: allowlist secret
        ),
        Model(
            "mm-grounding-dino",
            GROUNDING_DINO,
            "openmmlab-community/mm_grounding_dino_tiny_o365v1_goldg_v3det",
            690,
            "GPU",
        ),
        Model("llmdet", GROUNDING_DINO, "iSEE-Laboratory/llmdet_tiny", 690, "GPU"),
        Model(
            "owlv2",
            OWL,
            "google/owlv2-base-patch16-ensemble",
            620,
            "GPU",
            "cfd3195ba4ea9592eec887ded089f4c08eff231d",  # pragma: allowlist secret
        ),
        Model(
            "owl-vit",
            OWL,
            "google/owlvit-base-patch32",
            610,
            "CPU",
            "cbc355fb364588351c5d51c7f74465e8e7ec6f72",  # pragma: allowlist secret
            accuracy="21.8",
        ),
        Model(
            "dinov2",
            DINO,
            "facebook/dinov2-small",
            90,
            "CPU",
            "ed25f3a31f01632728cabb09d1542f84ab7b0056",  # pragma: allowlist secret
        ),
        Model(
            "sam2.1",
            SAM2,
            "facebook/sam2.1-hiera-tiny",
            160,
            "CPU",
            "de431c4043854a71d8101e17995dfe596bf101a5",  # pragma: allowlist secret
        ),
        Model(
            "sam",
            SAM,
            "facebook/sam-vit-base",
            380,
            "GPU",
            "70c1a07f894ebb5b307fd9eaaee97b9dfc16068f",  # pragma: allowlist secret
        ),
    )
}
MODELS = tuple(name for name, model in CATALOGUE.items() if model.family.reads_text)
