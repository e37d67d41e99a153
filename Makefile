# The README's two commands are "make demo" and "make test". They need only Go, make and git.

ALL     := $(notdir $(wildcard cmd/ds-*))
HOOKS   := $(filter-out ds-setup ds-stats ds-doctor,$(ALL))
TOOLS   ?= $(ALL)
PREFIX  ?= $(HOME)/.local
CORPUS  ?= ../shared
MODULES := pkg scripts $(addprefix cmd/,$(ALL))

# A source archive has no .git, and without --git-dir git would describe whatever repository it was unpacked in.
# Only make's command line overrides VERSION and COMMIT, because many CI jobs have such variables for their own project.
GIT     := git --git-dir=.git
VERSION := $(patsubst v%,%,$(shell $(GIT) describe --tags --match 'v*' --dirty 2>/dev/null || echo dev))
COMMIT  := $(shell $(GIT) rev-parse --short=12 HEAD 2>/dev/null)

# The tag drops urfave/cli's man page writer, a fifth of a hook's start-up time.
TAGS    := urfave_cli_no_docs
LDFLAGS := -s -w -buildid= -X downshift/pkg/cmdline.version=$(VERSION) -X downshift/pkg/cmdline.commit=$(COMMIT)
BUILD   := GOWORK=off CGO_ENABLED=0 go build -trimpath -buildvcs=false -tags $(TAGS) -ldflags '$(LDFLAGS)'

# $(call build_each,TOOLS,DIR) builds each tool into DIR, as seen from cmd/TOOL. It builds in the tool's own module, because
# the workspace would lift a dependency to the highest version that any module names.
build_each = for tool in $(1); do (cd cmd/$$tool && $(BUILD) -o "$(2)/" .) || exit 1; done

# TOOLS may be "route,compact" or "ds-route ds-compact".
comma    := ,
SELECTED := $(sort $(addprefix ds-,$(patsubst ds-%,%,$(subst $(comma), ,$(TOOLS)))))
CHECK_TOOLS = $(if $(filter-out $(ALL),$(or $(SELECTED),none)),$(error TOOLS must name some of: $(ALL:ds-%=%)))

LINT_VERSION := v2.15.0
LINT         := .cache/golangci-lint-$(LINT_VERSION)/golangci-lint
ACTIONLINT_VERSION := v1.7.12
ACTIONLINT         := .cache/actionlint-$(ACTIONLINT_VERSION)/actionlint
CLIENTS := .cache/clients
CCUSAGE_VERSION := 20.0.24
CCUSAGE         := .cache/ccusage-$(CCUSAGE_VERSION)

.PHONY: build generate demo test test-arm64 lint e2e eval bench fuzz install uninstall dist notices clean

build:
	@$(call build_each,$(ALL),../../bin)

include scripts/js/js.mk

generate:
	go run ./scripts/clients
	go generate work

demo: build
	@sh scripts/demo.sh

test: build
	go test -tags $(TAGS) work

test-arm64:
	sh scripts/arm64.sh -tags $(TAGS) -timeout 5m -run '$(RUN)' ./pkg/... $(HOOKS:%=./cmd/%/...)

lint: js-lint $(LINT) $(ACTIONLINT)
	@unformatted=$$(gofmt -l $(MODULES)); [ -z "$$unformatted" ] || { echo "run gofmt -w on:" $$unformatted; exit 1; }
	go vet -tags $(TAGS),e2e work
	GOOS=windows go vet -tags $(TAGS) work
	GOOS=darwin go vet -tags $(TAGS) work
	$(LINT) run $(addsuffix /...,$(addprefix ./,$(MODULES)))
	go run ./scripts/headers $(MODULES)
	$(ACTIONLINT) .github/workflows/*.yml
	awk '/^```/ { inside = !inside && /yaml/; next } inside' docs/ci.md | $(ACTIONLINT) -stdin-filename docs/ci.md -
	@for module in $(MODULES); do \
		(cd $$module && GOWORK=off go mod tidy -diff && GOWORK=off go vet -tags $(TAGS) ./...) || \
			{ echo "$$module does not stand alone; run: cd $$module && GOWORK=off go mod tidy"; exit 1; }; \
	done

$(LINT):
	GOWORK=off GOBIN='$(CURDIR)/$(dir $(LINT))' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(ACTIONLINT):
	GOWORK=off GOBIN='$(CURDIR)/$(dir $(ACTIONLINT))' go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

# RUN picks tests by name: make e2e RUN=Route. The packages run one after another, because the clients are heavy.
e2e: js-test build notices $(CLIENTS)/installed
	go test -tags e2e -count=1 -p 1 -timeout 60m -run '$(RUN)' ./scripts/e2e/...

$(CLIENTS)/installed: scripts/e2e/package.json
	mkdir -p $(CLIENTS)
	cp scripts/e2e/package.json $(CLIENTS)/
	npm install --prefix $(CLIENTS) --ignore-scripts --no-package-lock --no-audit --no-fund
	touch $@

eval: build
	@bash scripts/eval.sh '$(CORPUS)'

bench: build $(CCUSAGE)/installed $(CLIENTS)/installed
	@CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o .cache/empty ./scripts/bench/empty
	@go run ./scripts/bench -bin bin -empty .cache/empty -hooks '$(HOOKS)' -corpus '$(CORPUS)' -ccusage $(CCUSAGE) -clients $(CLIENTS) -only '$(RUN)'

$(CCUSAGE)/installed:
	mkdir -p $(CCUSAGE)
	npm install --prefix $(CCUSAGE) --ignore-scripts --no-package-lock --no-audit --no-fund ccusage@$(CCUSAGE_VERSION)
	touch $@

FUZZTIME ?= 30s
fuzz:
	@sh scripts/fuzz.sh $(FUZZTIME) '$(RUN)'

# Each binary is renamed into place, so a hook that starts meanwhile gets the old one or the new.
install: export DS_PREFIX = $(PREFIX)
install:
	$(CHECK_TOOLS)
	$(if $(strip $(PREFIX)),,$(error PREFIX is empty; name a directory, or leave it out for ~/.local))
	@set -e; prefix=$$DS_PREFIX; \
	case $$prefix in \~ | \~/*) prefix=$$HOME$${prefix#\~} ;; /* | ?:*) ;; *) prefix=$$PWD/$$prefix ;; esac; \
	mkdir -p "$$prefix/bin" && staging=$$(mktemp -d "$$prefix/bin/.install.XXXXXX") || \
		{ echo "Cannot write to $$prefix/bin; name another place with PREFIX=DIR" >&2; exit 1; }; \
	trap 'rm -rf "$$staging"' EXIT; trap 'exit 1' HUP INT TERM; prefix=$$(cd "$$prefix" && pwd); \
	$(call build_each,$(SELECTED),$$staging); \
	chmod 755 "$$staging"/*; mv -f "$$staging"/* "$$prefix/bin/"; \
	for tool in $(SELECTED); do "$$prefix/bin/$$tool" completion --into "$$prefix/share" || true; done; \
	echo "Installed $(SELECTED) in $$prefix/bin"; \
	case ":$$PATH:" in *":$$prefix/bin:"*) ;; *) echo "$$prefix/bin is not on your PATH; add it." ;; esac

uninstall: export DS_PREFIX = $(PREFIX)
uninstall:
	$(if $(filter-out $(SELECTED),$(ALL)),$(error uninstall takes no TOOLS; for one tool run ds-setup --without NAME and delete its binary))
	$(if $(strip $(PREFIX)),,$(error PREFIX is empty; name a directory, or leave it out for ~/.local))
	@sh scripts/uninstall.sh "$$DS_PREFIX" $(ALL)

dist:
	$(CHECK_TOOLS)
	@rm -rf dist
	@go run ./scripts/dist notices dist $(SELECTED)
	@$(call build_each,$(SELECTED),../../dist/$$tool)
	@go run ./scripts/dist pack dist '$(VERSION)' $(SELECTED)
	@cat dist/checksums.txt

# GoReleaser packs these notices. Making them also downloads the modules of all platforms, which the e2e tests of
# "make dist" need, because they run offline.
notices:
	go run ./scripts/dist notices .cache/notices $(ALL)

clean:
	rm -rf bin dist
