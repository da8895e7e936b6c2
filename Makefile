# Needs Python 3.15 or later. Everything else is installed under this folder.
PYTHON ?= python3
BIN := .venv/bin
QGIS := .qgis/run
# Without their dependencies, one of which is OpenVINO's telemetry.
BASELINES := embreex flatbuffers ml_dtypes onnx openvino protobuf
MODEL_TESTS := $(addprefix tests/engine/test_,detectors.py siglip.py training.py)
VERSION := $(shell sed -n 's/^version=//p' metadata.txt)
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: engine demo test lint test-engine test-models test-qgis package translations locks bench

engine: .venv/.engine

demo: engine
	$(BIN)/ovsegment demo demo-output

# Two suites run side by side, since each leaves a core idle much of the time. Threads that spin
# while they wait would take it from the other.
test: lint package
	OMP_WAIT_POLICY=PASSIVE OPENBLAS_NUM_THREADS=1 $(MAKE) --jobs 2 --output-sync --assume-old package test-engine test-qgis test-models

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p ovsegment_plugin

test-engine: package
	$(BIN)/pytest tests/engine $(addprefix --ignore=,$(MODEL_TESTS))

test-models: package
	$(BIN)/pytest $(MODEL_TESTS)

test-qgis: package $(QGIS)
	scripts/need_xvfb.sh
	$(QGIS) python -m pytest tests/qgis_side

# pb_tool ships stale files from a folder that it has used before, so it gets a new one.
package: .venv/.dev
	rm -rf build/plugin && mkdir -p build/plugin dist
	find ovsegment_plugin -name __pycache__ -prune -exec rm -r {} +
	$(BIN)/pb_tool deploy --no-confirm --no-docs --plugin_path build/plugin > build/package.log
	$(BIN)/python -m zipfile --create dist/ovsegment-$(VERSION).zip build/plugin/ovsegment

translations: $(QGIS)
	$(BIN)/python scripts/extract_texts.py
	$(QGIS) lrelease i18n/*.ts

locks: .venv/.dev
	$(BIN)/python scripts/lock_engine.py

bench: package $(QGIS)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --no-deps $(BASELINES)
	$(BIN)/python -m benchmarks.accuracy
	$(BIN)/python -m benchmarks.ablation
	$(BIN)/python -m benchmarks.images
	$(BIN)/python -m benchmarks.examples
	$(BIN)/python -m benchmarks.wording
	$(BIN)/python -m benchmarks.terrain
	$(BIN)/python -m benchmarks.robustness
	$(BIN)/python -m benchmarks.imagery
	$(BIN)/python -m benchmarks.voting
	$(BIN)/python -m benchmarks.performance
	$(BIN)/python -m benchmarks.runtimes
	$(BIN)/python -m benchmarks.runtimes --avx2
	$(BIN)/python -m benchmarks.gta --picture docs/pictures/embeddings.png
	$(BIN)/python -m benchmarks.network
	$(QGIS) python -m benchmarks.deliverables
	$(QGIS) python -m benchmarks.interfaces
	$(QGIS) python -m benchmarks.panel

.venv/.engine: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.15 or later is needed: make PYTHON=python3.15" if sys.version_info < (3, 15) else 0)'
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/.dev: .venv/.engine
	$(INSTALL) '.[dev]'
	touch $@

$(QGIS): scripts/install_qgis.py | .venv/.dev
	$(BIN)/python scripts/install_qgis.py .qgis
