"""Choosing and downloading models, against a local stand-in for the hub."""

import functools
import hashlib
import json
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from ovsegment_plugin.contract.catalogue import CATALOGUE
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.contract.job import Job
from ovsegment_plugin.engine.cli import main
from ovsegment_plugin.engine.models.checkpoints import choose_companion, choose_dino, choose_model
from ovsegment_plugin.engine.models.workbench import Workbench
from ovsegment_plugin.engine.reporting import Reporter

COMMIT, TOKEN = CATALOGUE["dinov2"].revision, "not-a-real-token"
SHARDS = {"a": "model-1.safetensors", "b": "model-2.safetensors"}
REPOSITORIES = {
    "facebook/dinov2-small": {"config.json": b"{}", "model.safetensors": bytes(25_000_000)},
    "some/owl": {
        "config.json": b'{"model_type": "owlv2"}',
        "model.safetensors.index.json": json.dumps({"weight_map": SHARDS}).encode(),
        **dict.fromkeys([*SHARDS.values(), "vocab.json", "merges.txt"], b"wanted"),
        **dict.fromkeys(["pytorch_model.bin", "code.py"], b"unwanted"),
    },
    "some/changed": {"config.json": b'{"model_type": "owlv2"}', "model.safetensors": b"changed"},
    "some/pickle": {"config.json": b'{"model_type": "owlv2"}', "pytorch_model.bin": b"x"},
    "some/bert": {"config.json": b'{"model_type": "bert"}'},
}


def checksum(name, body):
    if name.endswith(".safetensors"):
        return hashlib.sha256(body.replace(b"changed", b"as published")).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(body) + body).hexdigest()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves REPOSITORIES, and lists the paths that were asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            parts = self.path.removeprefix("/api/models").partition("?")[0].split("/")
            files = REPOSITORIES.get("/".join(parts[1:3]), {})
            body = files.get(parts[-1])
            if self.path.startswith("/api/") and files:
                siblings = [{"rfilename": name} for name in files]
                body = json.dumps({"id": "", "sha": COMMIT, "siblings": siblings}).encode()
            gated = "sam3" in parts
            self.send_response(403 if gated else 404 if body is None else 200)
            if gated:
                self.send_header("X-Error-Code", "GatedRepo")
                self.send_header("X-Error-Message", f"Denied: {self.headers['Authorization']}")
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", f'"{checksum(parts[-1], body or b"")}"')
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            return body or b""

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        for name in ("hf_hub_download", "hf_hub_url"):
            local = functools.partial(getattr(huggingface_hub, name), endpoint=address)
            monkeypatch.setattr(huggingface_hub, name, local)
        monkeypatch.setattr(
            huggingface_hub, "model_info", huggingface_hub.HfApi(address).model_info
        )
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
        yield asked
        server.shutdown()


def fetch(checkpoint, send=lambda event: None):
    return Workbench(Job("", ""), Reporter(send)).fetch(checkpoint)


def test_a_first_download_is_pinned_and_shows_its_size_and_a_second_needs_no_network(hub, capsys):
    events = []
    fetched = fetch(choose_dino(None, ""), events.append)
    assert (fetched.folder / "model.safetensors").stat().st_size == 25_000_000
    assert all(COMMIT in path for path in hub if "/resolve/" in path)
    assert events[0].message.endswith("0 of 25 MB") and events[-1].message.endswith("25 of 25 MB")
    hub.clear()
    assert fetch(choose_dino(None, "")) == fetched
    assert main(["models", "--json"]) == 0 and not hub
    listed = json.loads(capsys.readouterr().out)["models"]
    assert [model["name"] for model in listed if model["downloaded"]] == ["dinov2"]
    assert main(["models"]) == 0
    assert "SAM License, gated" in next(
        line for line in capsys.readouterr().out.splitlines() if line.startswith("sam3 ")
    )


def test_any_hub_id_of_a_known_type_works_and_brings_neither_code_nor_pickles(hub):
    fetched = fetch(choose_model("some/owl"))
    assert (fetched.family.name, fetched.revision) == ("owl", COMMIT)
    wanted = {name for name, body in REPOSITORIES["some/owl"].items() if body != b"unwanted"}
    assert {path.name for path in fetched.folder.iterdir()} == wanted
    hub.clear()
    assert fetch(choose_model("some/owl")) == choose_model(f"some/owl@{COMMIT}") and not hub
    (fetched.folder / SHARDS["b"]).unlink()
    assert (fetch(fetched).folder / SHARDS["b"]).exists()
    with pytest.raises(InputError, match="no safetensors"):
        fetch(choose_model("some/pickle"))
    with pytest.raises(InputError, match=r"is no text model \(its type is bert\)"):
        choose_model("some/bert")


def test_a_download_with_the_wrong_checksum_is_refused_and_removed(hub, tmp_path):
    with pytest.raises(InputError, match="wrong checksum"):
        fetch(choose_model("some/changed"))
    assert not any(p.is_file() and p.read_bytes() == b"changed" for p in tmp_path.rglob("*"))


def test_a_model_copied_into_the_model_folder_needs_no_network(hub, tmp_path):
    (tmp_path / "dinov2-small").mkdir()
    (tmp_path / "dinov2-small" / "config.json").write_text('{"model_type": "dinov2"}')
    (tmp_path / "dinov2-small" / "model.safetensors").write_bytes(b"weights")
    assert fetch(choose_dino(None, "")).folder == tmp_path / "dinov2-small" and not hub


def test_a_refused_download_is_explained(hub):
    with pytest.raises(InputError, match=r"siglip2-base.* could not be downloaded .*404"):
        choose_model("siglip2")


def test_a_gated_model_says_how_to_gain_access_and_never_shows_the_token(hub):
    with pytest.raises(InputError, match=r"facebook/sam3 is gated; ask for access") as raised:
        choose_model("sam3")
    assert TOKEN not in "".join(traceback.format_exception(raised.value))


def test_a_wrong_model_is_never_replaced_and_a_wrong_path_stays_off_the_hub(
    hub, tmp_path, monkeypatch
):
    owl = choose_model("some/owl")
    hub.clear()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    for model in ("clip", "dinov2", "", "models/mistyped", "/no/such", "../a"):
        with pytest.raises(InputError, match="is no text model"):
            choose_model(model)
    with pytest.raises(InputError, match="is no companion"):
        choose_companion(owl, "dinov2")
    assert not hub
