"""Writes the default model's embeddings of the built-in words, which a first run would wait for."""

import tempfile

from safetensors.numpy import save_file

from ovsegment_plugin.contract.classes import class_table, parse_classes
from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.engine.models.workbench import Workbench
from ovsegment_plugin.engine.reporting import Reporter
from ovsegment_plugin.engine.scoring import siglip
from ovsegment_plugin.engine.scoring.text_scorers import choose_checkpoints, load_text_scorer

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        siglip.EMBEDDED.unlink(missing_ok=True)
        job, table = Job("", "", cache=cache), class_table(parse_classes("road"))
        checkpoints = choose_checkpoints(job)
        scorer = load_text_scorer(table, checkpoints, Workbench(job, Reporter()))
        save_file(
            scorer.embeddings, siglip.EMBEDDED, {"model": checkpoints[0].identity["revision"]}
        )
