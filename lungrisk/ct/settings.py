"""What the CT study runs."""

from dataclasses import dataclass

from lungrisk.errors import LungRiskError

#: From a short name to its label and its weights on the model hub. The first six are the paper's.
BACKBONES = {
    "vgg16": ("VGG16", "vgg16.tv_in1k"),
    "resnet101v2": ("ResNet101V2", "resnetv2_101.a1h_in1k"),
    "inceptionv3": ("InceptionV3", "inception_v3.tv_in1k"),
    "densenet121": ("DenseNet121", "densenet121.tv_in1k"),
    "mobilenet": ("MobileNetV2", "mobilenetv2_100.ra_in1k"),
    "xception": ("Xception", "legacy_xception.tf_in1k"),
    "resnet50": ("ResNet50", "resnet50.a1_in1k"),
    "convnext": ("ConvNeXt-Tiny", "convnext_tiny.fb_in22k"),
    "dinov2": ("DINOv2 ViT-S", "vit_small_patch14_dinov2.lvd142m"),
}
ENSEMBLES = {
    "fpa": "Ensemble: flower pollination",
    "pso": "Ensemble: particle swarm",
    "abc": "Ensemble: bee colony",
    "aco": "Ensemble: ant colony",
    "bayesian": "Ensemble: Bayesian optimisation",
    "equal": "Ensemble: equal weights",
}
PROTOCOLS = {
    "honest": "Honest: one patient’s slices share a fold",
    "paper": "Paper: the data set's own split (optimistic)",
}
#: The paper's test accuracy for its FPA ensemble of fine-tuned networks.
REPORTED_ACCURACY = 0.982


def label_of(model: str) -> str:
    return BACKBONES[model][0] if model in BACKBONES else ENSEMBLES.get(model, model)


def hub_name(backbone: str) -> str:
    return BACKBONES[backbone][1] if backbone in BACKBONES else backbone


@dataclass(frozen=True)
class Settings:
    backbones: tuple[str, ...] = tuple(BACKBONES)
    fine_tune: bool = False
    epochs: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "backbones", tuple(dict.fromkeys(self.backbones)))
        if not self.backbones or not 1 <= self.epochs <= 1000:
            raise LungRiskError("Choose at least one backbone, and 1 to 1,000 epochs.")
