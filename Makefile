PYTHON ?= python$(shell cat .python-version)
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run test pytest lint lowest benchmark

# DVC does not allow Git to ignore dvc.lock, so recording the demo would leave the checkout changed.
run: .venv/installed
	.venv/bin/bearingdx run --no-dvc

test: .venv/installed
	$(MAKE) --jobs 2 lint pytest

pytest: .venv/installed
	OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= .venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# The demo under both runners, and the readers' tests, with each dependency at its lower bound.
lowest: export PATH := $(CURDIR)/.venv-lowest/bin:$(PATH)
lowest:
	rm -rf .venv-lowest
	$(PYTHON) -m venv .venv-lowest
	sed -nE 's/^    "([^"]+)>=([0-9.]+)[^;"]*(.*)",$$/\1==\2\3/p' pyproject.toml > .venv-lowest/pins.txt
	.venv-lowest/bin/pip install --quiet --requirement .venv-lowest/pins.txt --editable '.[dev]'
	.venv-lowest/bin/bearingdx init .venv-lowest/demo
	cd .venv-lowest/demo && bearingdx run && rm reports/index.html && dvc repro --no-run-cache
	.venv-lowest/bin/pytest tests/readers

benchmark: .venv/installed
	.venv/bin/pip install --quiet --constraint constraints.txt --editable '.[benchmark]'
	.venv/bin/pip install --quiet --no-deps mealpy  # It pins an old NumPy, but runs on ours.
	.venv/bin/python benchmarks/vmd.py
	$(if $(CWRU),.venv/bin/python benchmarks/usual_script.py $(CWRU))
	.venv/bin/python -m benchmarks.training
	.venv/bin/python benchmarks/pipeline.py $(CWRU)
	.venv/bin/python -m benchmarks.monitoring
	.venv/bin/python benchmarks/scaling.py
	.venv/bin/python benchmarks/optimisers.py
	.venv/bin/python benchmarks/reading.py

.venv/installed: pyproject.toml constraints.txt
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --no-compile --constraint constraints.txt --editable '.[dev]'
	@# On every core, unlike pip. Some packages ship files that are not meant to compile.
	.venv/bin/python -W ignore -m compileall -qq -j 0 .venv/lib || true
	touch $@
