"""Makes the built-in weights: `python -m pretraining.train`. docs/model-card.md describes them."""
