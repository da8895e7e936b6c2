"""Not Sa2VA: a stand-in that keeps its calling contract, as remote code. Red is "car" to it."""

import os

import numpy as np
import torch
from torch.nn import functional
from transformers import PretrainedConfig, PreTrainedModel


class Config(PretrainedConfig):
    model_type = "sa2va_chat"


class MaskBranch:
    def language_embd_inference(self, image, gain):
        red, green, _ = np.asarray(image.resize((1024, 1024)), np.float32).transpose(2, 0, 1)
        return torch.from_numpy(gain * np.tanh((red - green) / 30))[None, None]


class Model(PreTrainedModel):
    config_class = Config

    def __init__(self, config):
        super().__init__(config)
        self.gain = torch.nn.Parameter(torch.ones(1))
        self.grounding_encoder = MaskBranch()
        self.post_init()

    def predict_forward(self, image, text, past_text, mask_prompts, tokenizer):
        if "HF_TOKEN" in os.environ:
            raise RuntimeError("it was given a token")
        thing = text.removeprefix("<image>Please segment ").removesuffix(" in this image.")
        gains = {"car": [0.5, 1.0], "road": [-3.0], "fault": [None]}.get(thing, [])
        masks = []
        for gain in gains:
            logits = self.grounding_encoder.language_embd_inference(image, self.gain.item() * gain)
            resized = functional.interpolate(logits, image.size[::-1], mode="bilinear")
            masks.append((resized[:, 0].sigmoid() > 0.5).numpy())
        return {"prediction": "[SEG]" * len(masks), "prediction_masks": masks}
