TARGET := $(or $(CARGO_TARGET_DIR),target)
FRAMEAUDIT := $(TARGET)/release/frameaudit
TOOLS := $(abspath $(TARGET))/tools
# One set of features for every test, so that nothing is compiled twice.
EVERYTHING := --release --locked --workspace --all-features
# For `make deploy`: the stack's name, and template parameters such as "Judge=anthropic AnthropicKeyArn=arn:…".
STACK := frameaudit
PARAMETERS :=
# For `make bench`: a folder of films. For `make accuracy`: one with a labels.json, and for `replay` and `sweep`, several.
FILMS :=
# For `make real-films`: a list in tests/accuracy. For `make styles` and `make differences`: the random seed.
LIST := makers
SEED := 1
# For `make sweep`: a pattern for the files of shared/core/src whose decisions are tried.
SWEPT := ^(align|rules)/
SCRIPTS := web/frameaudit-verdict.js shared/engine/templates/report.js

.PHONY: build demo dist check test stack-test release-test bench accuracy replay sweep real-films styles differences schemas lint
.PHONY: zips deploy weights packages test-packages style-packages zip-packages

build: packages
	cargo build --release --locked

# The sample film has three planted defects, so its audit must exit 1.
demo: packages
	cargo build --release --locked -p frameaudit -p frameaudit-tests --bin frameaudit --bin sample-film
	$(TARGET)/release/sample-film $(TARGET)/demo/tour.mp4
	$(FRAMEAUDIT) audit $(TARGET)/demo/tour.mp4; test $$? -eq 1

dist: packages $(TOOLS)/python/installed
	cargo build --release --locked --features aws
	rm -f $(TARGET)/dist/frameaudit-*
	infra/dist.sh $(FRAMEAUDIT) $(TARGET)/dist
	infra/wheel.sh $(FRAMEAUDIT) $(TARGET)/dist $(TOOLS)/python/bin/python

# What needs no film and no model.
check: lint
	cargo test --locked -p frameaudit-core -p frameaudit-engine -p frameaudit-prompts

# The models are too slow without optimisation. Core is tested without it as well, for its overflow checks.
test: lint weights
	cargo test --locked -p frameaudit-core
	cargo test $(EVERYTHING)
	$(MAKE) stack-test

# The functions are those that the other tests were built with. To build them for Lambda compiles everything again.
stack-test: weights $(TOOLS)/sam/installed $(TOOLS)/ffmpeg/ffmpeg $(TOOLS)/emulator/installed
	$(TOOLS)/sam/bin/cfn-lint infra/template.yaml
	infra/package.sh $(TOOLS)/ffmpeg $(TARGET)/release
	cargo test $(EVERYTHING) --test stack -- --ignored --skip embedded_judge

release-test: weights zips $(TOOLS)/emulator/installed $(TOOLS)/actionlint/bin/actionlint
	$(TOOLS)/actionlint/bin/actionlint docs/example-site/workflow.yml
	cargo test $(EVERYTHING) --test stack -- --ignored
	tests/install.sh
	$(MAKE) dist
	tests/archive.sh $(TARGET)
	tests/wheel.sh $(TARGET)

bench: weights $(TOOLS)/bench/whisper-base/model.bin
	ORT_DISABLE_TELEMETRY=1 $(TOOLS)/bench/bin/python -B tests/bench/bench.py $(TARGET) $(if $(FILMS),"$(FILMS)")

LABELLED := $(or $(FILMS),$(TARGET)/films/makers)

accuracy: weights
	$(TARGET)/release/accuracy $(FRAMEAUDIT) "$(LABELLED)"

replay:
	cargo run --quiet --release --locked -p frameaudit-accuracy -- $(LABELLED)

sweep:
	@tests/accuracy/sweep.sh $(TARGET) '$(SWEPT)' $(LABELLED)

real-films:
	python3 -B tests/accuracy/fetch_films.py tests/accuracy/$(LIST).json $(TARGET)/films/$(LIST)

styles: style-packages
	$(TOOLS)/styles/bin/python -B tests/styles/render.py $(TARGET)/films/styles-$(SEED) --seed $(SEED) --voices $(TOOLS)/voices

differences: style-packages weights
	$(TOOLS)/styles/bin/python -B tests/styles/render_changes.py $(TARGET)/films/changes-$(SEED) --seed $(SEED) --voices $(TOOLS)/voices
	python3 -B tests/accuracy/differences.py $(FRAMEAUDIT) $(TARGET)/films/changes-$(SEED)

schemas: build
	for format in script verdict config; do $(FRAMEAUDIT) schema $$format >docs/schemas/$$format.json; done

lint: test-packages $(TOOLS)/python/installed $(TOOLS)/web/installed
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-features --all-targets -- -D warnings
	shellcheck .ci/run infra/*.sh infra/*/*.sh tests/*.sh tests/*/*.sh docs/example-site/*.sh
	$(TOOLS)/python/bin/ruff check --no-cache tests
	$(TOOLS)/python/bin/ruff format --no-cache --check tests
	$(TOOLS)/python/bin/mypy --strict --ignore-missing-imports --cache-dir $(TOOLS)/mypy tests/*/*.py
	$(TOOLS)/web/node_modules/.bin/eslint --config $(TOOLS)/web/eslint.config.cjs $(SCRIPTS) tests/web/*.js
	$(TOOLS)/web/node_modules/.bin/tsc --noEmit --strict --allowJs --checkJs --target es2022 --moduleDetection force $(SCRIPTS)

zips: $(TOOLS)/sam/installed $(TOOLS)/ffmpeg/ffmpeg
	PATH="$(TOOLS)/sam/bin:$$PATH" infra/package.sh $(TOOLS)/ffmpeg

# A deployment keeps every parameter that it is not given. Naming the judge clears those that belong to the last one.
JUDGES_OWN := BaseUrl BaseUrlJudge Model Price
CLEARED := $(if $(filter Judge=%,$(PARAMETERS)),$(foreach name,$(JUDGES_OWN),$(if $(filter $(name)=%,$(PARAMETERS)),,'$(name)=""')))

deploy: zips
	cargo build --release --locked --features aws
	$(TOOLS)/sam/bin/sam deploy --template-file infra/template.yaml --stack-name $(STACK) --resolve-s3 \
		--capabilities CAPABILITY_IAM --no-fail-on-empty-changeset $(if $(PARAMETERS),--parameter-overrides $(PARAMETERS) $(CLEARED))
	$(FRAMEAUDIT) stack --stack $(STACK) push-models --needed
	$(FRAMEAUDIT) stack --stack $(STACK) check

weights: test-packages $(TOOLS)/python/installed
	cargo build $(EVERYTHING) --bins --tests
	tests/install-weights.sh $(FRAMEAUDIT) $(TOOLS)/python/bin/python

packages:
	@infra/install-packages.sh build-essential ca-certificates ffmpeg espeak-ng fonts-dejavu-core fonts-liberation tesseract-ocr

test-packages: packages zip-packages
	@infra/install-packages.sh chromium shellcheck unzip

style-packages: $(TOOLS)/styles/installed
	@infra/install-packages.sh $$(cat tests/styles/packages.txt)
	@command -v npm >/dev/null || infra/install-packages.sh nodejs npm

zip-packages:
	@infra/install-packages.sh build-essential ca-certificates python3-venv zip dpkg-dev nasm pkg-config libaom-dev zlib1g-dev

$(TOOLS)/ffmpeg/ffmpeg: infra/build-ffmpeg.sh | zip-packages
	infra/build-ffmpeg.sh $(@D)

$(TOOLS)/bench/whisper-base/model.bin: tests/bench/whisper_base.py $(TOOLS)/bench/installed
	$(TOOLS)/bench/bin/python $< $(@D)

# Debian has no actionlint.
$(TOOLS)/actionlint/bin/actionlint:
	@command -v micromamba >/dev/null || { echo "Install micromamba, or put actionlint at $@" >&2; exit 1; }
	micromamba create --yes --quiet --prefix $(TOOLS)/actionlint --channel conda-forge actionlint

$(TOOLS)/web/installed: tests/web/package.json tests/web/eslint.config.cjs
	@command -v npm >/dev/null || infra/install-packages.sh nodejs npm
	mkdir -p $(@D) && cp $^ $(@D)
	npm install --prefix $(@D) --silent --no-audit --no-fund --ignore-scripts
	touch $@

# Separate Python environments, because these tools pin different versions of what they share.
$(TOOLS)/python/installed: tests/requirements.txt
$(TOOLS)/emulator/installed: tests/emulator-requirements.txt
$(TOOLS)/sam/installed: infra/requirements.txt
$(TOOLS)/bench/installed: tests/bench/requirements.txt
$(TOOLS)/styles/installed: tests/styles/requirements.txt
$(patsubst %,$(TOOLS)/%/installed,python emulator sam bench styles): | zip-packages
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $(filter %.txt,$^)
	touch $@
