PYTHON ?= python3
BIN := .venv/bin
ROOT_ON_DEBIAN := [ "$$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release
APT_INSTALL := apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq

.PHONY: run test lint bench capture player browser other-browsers

run: .venv/app.installed
	$(BIN)/python launch.py

test: browser other-browsers node_modules
	npm run --silent test
	$(BIN)/pytest $(ARGS)

lint: .venv/dev.installed node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npm run --silent lint

bench: browser
	$(BIN)/python -m benchmarks $(ARGS)

capture: browser
	$(BIN)/python -m scripts.capture

player: .venv/app.installed node_modules
	$(BIN)/python -m scripts.generate_protocol
	npm run --silent build

.venv/app.installed: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/dev.installed: .venv/app.installed pyproject.toml
	$(BIN)/pip install --quiet "pip>=25.1"
	$(BIN)/pip install --quiet --group dev
	touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

# A Chromium on PATH is used as it is. Otherwise root on Debian gets Debian's, and anyone else Playwright's.
browser: .venv/dev.installed
	@if $(BIN)/python -c "from scripts.harness import find_chromium as found; exit(not found())"; then :; \
	elif $(ROOT_ON_DEBIAN); then $(APT_INSTALL) chromium; \
	else $(BIN)/playwright install chromium; fi

# Root on Debian gets Firefox and WebKit. Elsewhere the tests say which is missing, and fail if CI is set.
other-browsers: browser
	@if command -v firefox-esr >/dev/null && command -v WebKitWebDriver >/dev/null && command -v Xvfb >/dev/null; then :; \
	elif $(ROOT_ON_DEBIAN); then $(APT_INSTALL) --no-install-recommends firefox-esr webkit2gtk-driver xvfb; fi
