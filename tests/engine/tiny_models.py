"""Tiny random checkpoints of the real architectures. They prove calls, never accuracy."""

import string

import torch
import transformers

from ovsegment_plugin.contract.classes import class_table, parse_classes
from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.engine.models.workbench import Workbench
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.scoring.text_scorers import choose_checkpoints, load_text_scorer

SMALL = {
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}


def scorer_for(model, classes, cache, **options):
    job = Job("", "", classes, model=str(model), cache=str(cache), **options)
    table = class_table(parse_classes(classes))
    return load_text_scorer(table, choose_checkpoints(job), Workbench(job, Reporter()))


def bert_tokenizer():
    """Grounding DINO looks for BERT's own numbers of these marks."""
    words = [f"[unused{n}]" for n in range(1100)]
    known = {0: "[PAD]", 100: "[UNK]", 101: "[CLS]", 102: "[SEP]", 103: "[MASK]", 1012: "."}
    letters = [start + letter for letter in string.ascii_lowercase for start in ("", "##")]
    own = ["car", "light", "pole", "road", "st", *letters]
    for number, word in (known | dict(enumerate(own, 1030))).items():
        words[number] = word
    return transformers.BertTokenizer({word: number for number, word in enumerate(words)})


def clip_tokenizer(length):
    """One token a letter. The models find the end of a text by its having the highest number."""
    letters = [letter + end for letter in "!" + string.ascii_lowercase for end in ("", "</w>")]
    words = [*letters, "<|startoftext|>", "<|endoftext|>"]
    vocabulary = {word: number for number, word in enumerate(words)}
    return transformers.CLIPTokenizer(vocabulary, [], pad_token="!", model_max_length=length)


def save(folder, model_class, config, tokenizer=None, adjust=lambda model: None):
    torch.manual_seed(0)
    model = model_class(config)
    with torch.no_grad():
        adjust(model)
    model.save_pretrained(folder)
    if tokenizer:
        tokenizer.save_pretrained(folder)
    return folder


def grounding_dino(folder, kind="GroundingDino"):
    config = getattr(transformers, f"{kind}Config")(
        backbone_config=transformers.SwinConfig(
            embed_dim=8, depths=[1] * 4, num_heads=[1] * 4, out_indices=[2, 3, 4]
        ),
        text_config=transformers.BertConfig(vocab_size=1100, **SMALL),
        d_model=32,
        num_queries=12,
        encoder_layers=1,
        decoder_layers=2,
        encoder_ffn_dim=32,
        decoder_ffn_dim=32,
        encoder_attention_heads=2,
        decoder_attention_heads=2,
    )

    def unsaturate(model):
        model.model.decoder.layer_norm.weight *= 0.1 if kind == "GroundingDino" else 3

    model_class = getattr(transformers, f"{kind}ForObjectDetection")
    return save(folder, model_class, config, bert_tokenizer(), unsaturate)


def owl(folder, kind):
    config = getattr(transformers, f"{kind}Config")(
        text_config=SMALL | {"vocab_size": 56},
        vision_config=SMALL | {"image_size": 960 if kind == "Owlv2" else 768, "patch_size": 192},
        projection_dim=32,
    )

    def unsaturate(model):
        for layer in (*model.box_head.modules(), *model.class_head.modules()):
            if isinstance(layer, torch.nn.Linear):
                layer.reset_parameters()

    model_class = getattr(transformers, f"{kind}ForObjectDetection")
    return save(folder, model_class, config, clip_tokenizer(16), unsaturate)


def sam3(folder, kind):
    part = {"hidden_size": 32, "intermediate_size": 32, "num_layers": 1, "num_attention_heads": 2}
    backbone = SMALL | {"image_size": 112, "pretrain_image_size": 56, "window_size": 4}
    config = getattr(transformers, f"{kind}Config")(
        vision_config={
            "backbone_config": backbone
            | {"global_attn_indexes": [0], "model_type": "sam3_vit_model"},
            "fpn_hidden_size": 32,
        },
        text_config=SMALL | {"vocab_size": 56, "max_position_embeddings": 32, "projection_dim": 32},
        geometry_encoder_config=part,
        detr_encoder_config=part,
        detr_decoder_config=part | {"num_queries": 6},
        mask_decoder_config={"hidden_size": 32, "num_attention_heads": 2},
    )

    def enliven(model):
        for layer in model.modules():
            if isinstance(layer, torch.nn.Linear | torch.nn.Conv2d):
                layer.reset_parameters()

    return save(folder, getattr(transformers, f"{kind}Model"), config, clip_tokenizer(32), enliven)


def siglip(parent, **vision):
    """With a DINOv2 beside it."""
    tokenizer = bert_tokenizer()
    tokenizer.padding_side = "left"  # The model pools the last token.
    tokenizer.init_kwargs["padding_side"] = "left"
    config = transformers.SiglipConfig(
        text_config=SMALL | {"vocab_size": 1100}, vision_config=SMALL | vision
    )
    save(parent / "dinov2-small", transformers.Dinov2Model, transformers.Dinov2Config(**SMALL))
    return save(parent / "siglip", transformers.SiglipModel, config, tokenizer)
