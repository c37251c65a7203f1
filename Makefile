# Each target makes the virtual environment that it needs. ARGS goes to the command.
PYTHON ?= python3
VENV ?= .venv
OUT ?= out/$(if $(filter tasks,$(MAKECMDGOALS)),tasks,corpus)
RUN ?= out/run
BIN := $(VENV)/bin
# Beside the output, and not in it, whatever slashes end its name.
TEMP_LOCATION ?= $(patsubst %/,%,$(patsubst %//,%/,$(OUT)))-temp
# The workers' architecture, which need not be this machine's.
PLATFORM ?= linux/amd64
ENGINE ?= $(if $(shell docker info >/dev/null 2>&1 && echo yes),docker,buildah)

# Values reach the shell as variables, so that spaces and quotes in a path stay text.
# This comes after the defaults, because `export` would define each name as empty.
export SOURCE OUT RUN REPO IMAGE BASE PLATFORM PROJECT REGION TEMP_LOCATION

ifeq ($(RUNNER),dataflow)
$(foreach name,PROJECT REGION IMAGE,$(if $($(name)),,$(error RUNNER=dataflow needs $(name)=...)))
BEAM_OPTIONS := -- --runner=DataflowRunner --project="$$PROJECT" --region="$$REGION" \
	--temp_location="$$TEMP_LOCATION" --sdk_location=container --sdk_container_image="$$IMAGE"
else ifeq ($(RUNNER),dask)
BEAM_OPTIONS := -- --runner=DaskRunner $(if $(SCHEDULER),--dask_client_address=$(SCHEDULER))
else ifneq ($(RUNNER),)
$(error RUNNER is dataflow, dask, or unset for this machine)
else
BEAM_OPTIONS := --
endif

PLACES := $(RUNNER) $(SOURCE) $(OUT)
EXTRAS := $(if $(filter dataflow gs://%,$(PLACES)),gcp) $(if $(filter s3://%,$(PLACES)),aws) \
	$(filter dask,$(RUNNER))
INSTALLED := $(VENV)/installed-base $(EXTRAS:%=$(VENV)/installed-%)

.PHONY: corpus tasks publish pretrain test lint bench image
.PRECIOUS: $(VENV)/installed-%

# SOURCE is one path if that path exists, and otherwise a list of paths, patterns and URLs.
corpus tasks: $(INSTALLED)
	@set -f; if [ -e "$$SOURCE" ]; then set -- "$$SOURCE"; else set -- $$SOURCE; fi; \
	$(BIN)/repairforge $@ "$$@" --out "$$OUT" $(ARGS) $(BEAM_OPTIONS) $(BEAM)

publish: $(INSTALLED)
	$(if $(REPO),,$(error make publish needs REPO=owner/name))
	@$(BIN)/repairforge publish "$$OUT" "$$REPO" $(ARGS)

pretrain: $(INSTALLED) $(VENV)/installed-train
	@case "$$OUT" in *://*) ;; *) [ -e "$$OUT/manifest.json" ] || $(MAKE) corpus ARGS= ;; esac
	@$(BIN)/repairforge pretrain "$$OUT" --out "$$RUN" $(ARGS)

test: $(VENV)/installed-test
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

# mypy finds the folders as one package through a link that bears its name.
lint: $(VENV)/installed-test $(VENV)/installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	mkdir -p $(VENV)/mypy && ln -sfn "$$PWD" $(VENV)/mypy/repairforge
	cd $(VENV)/mypy && MYPYPATH=. ../bin/mypy --config-file repairforge/pyproject.toml
	PYTHONPATH=$(VENV)/mypy $(BIN)/lint-imports --no-cache

bench: $(VENV)/installed-bench
	@set -f; $(BIN)/python -m benchmarks.corpus $$SOURCE $(ARGS)
	@set -f; $(BIN)/python -m benchmarks.tasks $$SOURCE
	@$(BIN)/python -m benchmarks.judge
	@$(BIN)/python -m benchmarks.patches.speed
	@$(BIN)/python -m benchmarks.environment
	@$(BIN)/python -m benchmarks.training

image:
	$(if $(IMAGE),,$(error make image needs IMAGE=name))
	$(ENGINE) build --platform "$$PLATFORM" $(ARGS) $(if $(BASE),--build-arg BASE="$$BASE") --tag "$$IMAGE" .

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "repairforge needs Python 3.11 or later. Name one with PYTHON=...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(if $(filter base,$*),,[$*])'
	@touch $@
