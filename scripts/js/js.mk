# These targets check the Claude Code mods and the OpenCode plugin. They need npm and Node.js 20.19 or later.
# The Makefile includes this file after it has set CLIENTS.

JS     := .cache/js
JS_BIN := $(JS)/node_modules/.bin

.PHONY: js-lint js-test

js-lint: $(JS)/installed $(JS)/claude-code.d.ts $(JS)/eslint.config.js
	$(JS_BIN)/tsc --project scripts/js/tsconfig.mods.json
	$(JS_BIN)/tsc --project scripts/js/tsconfig.json
	$(JS_BIN)/eslint --config $(JS)/eslint.config.js --max-warnings 0 pkg scripts/js

js-test:
	node --test scripts/js/*.test.js

$(JS)/installed: scripts/js/package.json
	mkdir -p $(JS)
	cp $< $(JS)/
	npm install --prefix $(JS) --ignore-scripts --no-package-lock --no-audit --no-fund
	touch $@

$(JS)/claude-code.d.ts: scripts/js/claude-types.js $(CLIENTS)/installed
	mkdir -p $(JS)
	node $< $@ $(CLIENTS)/node_modules/@anthropic-ai/claude-code-*/claude

# The configuration imports ESLint's plugins, so it has to lie beside them.
$(JS)/eslint.config.js: scripts/js/eslint.config.js
	mkdir -p $(JS)
	cp $< $@
