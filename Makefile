TARGET := $(or $(CARGO_TARGET_DIR),target)
FRAMEAUDIT := $(TARGET)/release/frameaudit
PYTHON_TOOLS := $(TARGET)/tools/python

.PHONY: build demo test lint packages test-packages

build: packages
	cargo build --release --locked

# The sample film has a planted defect, so its audit must exit 1.
demo: build
	cargo run --release --locked -p frameaudit-tests --bin sample-film $(TARGET)/demo/tour.mp4
	$(FRAMEAUDIT) audit $(TARGET)/demo/tour.mp4; test $$? -eq 1

# The models are too slow without optimisation. Core is tested without it as well, for its overflow checks.
test: lint $(PYTHON_TOOLS)/installed
	cargo test --locked -p frameaudit-core
	cargo test --release --locked --workspace --no-run
	tests/install-weights.sh $(FRAMEAUDIT) $(PYTHON_TOOLS)/bin/pip
	cargo test --release --locked --workspace --exclude frameaudit-core

lint: test-packages
	cargo fmt --all --check
	cargo clippy --release --locked --workspace --all-targets -- -D warnings
	shellcheck .ci/run infra/*.sh tests/*.sh

packages:
	@infra/install-packages.sh build-essential ca-certificates ffmpeg espeak-ng fonts-dejavu-core fonts-liberation tesseract-ocr

test-packages: packages
	@infra/install-packages.sh python3-venv shellcheck unzip

$(PYTHON_TOOLS)/installed: | test-packages
	python3 -m venv $(PYTHON_TOOLS)
	touch $@
