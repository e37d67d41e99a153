package recognise

import (
	"slices"
	"strings"
	"testing"
)

func TestRecognise(t *testing.T) {
	for name, commands := range map[string][]string{
		"gotest": {
			"go test ./...", "/usr/local/go/bin/go test -v -run X", "go -C sub test", "env CGO_ENABLED=0 go test",
			"timeout 60 go test", "timeout -s KILL 1.5m env -u X A=b go test", "go test -json=false", "go.exe test",
			"mise x go@1 -- go test", "direnv exec . go test", "nix develop .#ci --command go test", "docker exec -w /a app go test",
			"docker compose -f a.yml exec -T app go test", "docker-compose run --rm -e A=b app go test", "time go test",
		},
		"gobuild": {"go build ./...", "go vet ./..."},
		"pytest": {
			"pytest", ".venv/bin/pytest -xvs", "python -m pytest", "python3.12 -X dev -m pytest -k f", "uv run pytest",
			"uv run --with x python -m pytest", "poetry run pytest", "coverage run -m pytest", "pytest -rf",
			"pytest --junitxml=report.xml",
		},
		"unittest":   {"python -m unittest -v", "python3 -m unittest discover"},
		"vitest":     {"vitest run", "npx -y vitest@4 run", "pnpm vitest --run", "yarn run vitest run", "bunx vitest run"},
		"jest":       {"jest -w 2", "npm exec -- jest", "pnpm exec jest --watchAll=false", "node_modules/.bin/jest"},
		"mocha":      {"mocha", "npx mocha -R spec"},
		"nodetest":   {"node --test", "node --import tsx --test a.ts", "node --test --test-reporter=spec"},
		"playwright": {"npx playwright test", "pnpm playwright test --reporter=line"},
		"npm": {
			"npm test", "npm t", "npm run test:unit", "npm run build", "npm -w app test", "npm test -w app",
			"pnpm --filter app test", "yarn lint", "yarn workspace app test", "bun run typecheck", "pnpm -r test",
			"pnpm -r --workspace-concurrency 1 run build", "yarn workspaces foreach -A run test", "bun run --filter a test",
		},
		"task": {
			"mise run test:ci", "mise test", "mise -C app r lint ::: test", "mise run test -- -run X", "mise run test ./cmd/server",
			"just test", "just -f x clean build", "just test parser", "task lint test V=1", "task -d app test -- -v",
			"turbo run build test --filter web", "pnpm turbo typecheck -F web", "npx turbo run web#build", "nx test server",
			"nx run server:test", "npx nx run-many -t lint test -p server", "nx affected --targets=lint,test", "lerna run test --scope a",
			"nix develop -c just check", "direnv exec . mise run test",
		},
		"git":        {"git commit -m x", "git -C a commit -am x", "git commit --amend --no-edit", "git commit -F -", "git push -u origin a"},
		"cargotest":  {"cargo test", "cargo +nightly test -- --nocapture"},
		"cargobuild": {"cargo build --release", "cargo clippy", "cargo check"},
		"make":       {"make", "make -j 4", "make -j4 test", "make -C deploy check V=1", "make clean all", "make -Cnet"},
		"cmake":      {"cmake --build build", "cmake --build run --target app -j 4"},
		"ctest":      {"ctest --test-dir build -j2"},
		"rspec":      {"rspec", "bundle exec rspec -fd", "bin/rspec --format documentation"},
		"phpunit":    {"vendor/bin/phpunit", "php -d memory_limit=1G vendor/bin/phpunit --testdox"},
		"maven":      {"mvn test", "./mvnw -pl app clean verify"},
		"gradle":     {"./gradlew test --tests X", "gradle clean :app:testDebugUnitTest"},
		"dotnet":     {"dotnet build", "dotnet test"},
		"bun":        {"bun test", "bun test src/cart.test.ts --bail"},
		"swift":      {"swift build -c release", "swift test --parallel"},
		"xcodebuild": {"xcodebuild -scheme Shop", "xcodebuild clean test -scheme Shop"},
		"web":        {"next build", "npx vite build --mode test", "pnpm astro build", "tsup src/index.ts"},
	} {
		for _, command := range commands {
			argv := strings.Fields(command)
			if f, reason := Command(argv); f == nil || f.Name != name || reason != "" {
				t.Errorf("%s: got %v, %q; want %s", command, f, reason, name)
			}
			wantNamed(t, argv)
			if !slices.Equal(argv, strings.Fields(command)) {
				t.Errorf("%s: the words were changed to %q", command, argv)
			}
		}
	}
}

// wantNamed checks the promise on which Claude Code's mod leaves a line alone.
func wantNamed(t *testing.T, argv []string) {
	t.Helper()
	if !slices.ContainsFunc(argv, func(word string) bool { return slices.Contains(Custom(nil).Names(), programName(word)) }) {
		t.Errorf("%q has a family, but no word that Names lists", argv)
	}
}

func wantRefused(t *testing.T, reason string, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if f, got := Command(strings.Fields(command)); f != nil || got != reason {
			t.Errorf("%s: got %v, %q; want nil, %q", command, f, got, reason)
		}
	}
}

func TestPitfall08OutputThatWasTheAnswer(t *testing.T) {
	wantRefused(t, reasonHelp, "pytest --version", "go test -h", "cargo test --help", "make -v", "npx --help jest",
		"jest -v", "mvn -v", "npm test -- --help")
	wantRefused(t, reasonListing, "pytest --collect-only", "pytest --co -q", "go test -list .", "go test --list=X",
		"go build -n", "jest --listTests", "vitest list", "cargo test -- --list", "ctest -N", "make -n", "make -kn test",
		"rspec --dry-run", "phpunit --list-tests", "playwright test --list", "npm run", "gradle test -m",
		"cmake --build b -- -n")
	wantRefused(t, reasonMachine, "go test -json", "go vet --json", "jest --json", "vitest run --reporter=junit",
		"mocha -R json", "node --test --test-reporter=tap", "cargo build --message-format=json", "rspec -fj",
		"pytest --junitxml=/dev/stdout", "phpunit --log-junit php://stdout", "npm test -- --reporter json",
		"playwright test --reporter=list,json", "dotnet build -getProperty:X")
	wantRefused(t, reasonReporter, "mocha -R nyan", "jest --reporters=./mine.js")
}

func TestPitfall13Watchers(t *testing.T) {
	wantRefused(t, reasonWatcher, "vitest", "npx vitest watch", "vitest run --watch", "jest --watchAll", "mocha -w",
		"node --test --watch", "npm run test:watch", "npm test -- --watch", "npm test -- -w", "yarn test -w", "just test -w",
		"cargo watch -x test",
		"pytest -f", "make watch", "gradle test --continuous", "dotnet watch test")
	wantRefused(t, reasonInteractive, "pytest --pdb", "vitest run --ui", "node --inspect-brk --test",
		"playwright test --debug", "gradle test --debug-jvm")
}

func TestOtherWorkIsRefused(t *testing.T) {
	wantRefused(t, reasonTarget, "make deploy", "make test deploy", "make clean", "make install", "make stop-all",
		"make build-and-push", "make latest")
	wantRefused(t, reasonScript, "npm run dev", "npm start", "npm install", "yarn add jest", "pnpm run test:ui",
		"npm run build:deploy", "npm install-test", "bun test.ts", "bun scripts/build.js")
	wantRefused(t, reasonTask, "mvn deploy", "mvn test dependency:tree", "gradle bootRun", "gradle tasks",
		"cmake --build b --target install")
	wantRefused(t, reasonUnknown, "", "ls", "go", "go run .", "python a.py -m pytest", "python -m", "node a.js --test",
		"cargo run", "npm ci", "yarn", "uv pip install pytest", "env", "timeout 5", "npx", "eslint .", "cmake -S .")
}

func TestLaunchersOfOtherWorkAreRefused(t *testing.T) {
	wantRefused(t, reasonTask, "mise run", "mise run dev", "mise install", "mise run test ::: deploy", "mise tasks", "just",
		"just test deploy", "just build run", "task", "task test release", "turbo run build deploy", "turbo dev", "nx serve test",
		"nx run test:serve", "nx run-many -t build deploy", "lerna publish", "lerna run start", "just -c test")
	wantRefused(t, reasonWatcher, "mise watch test", "task -w test", "turbo watch test", "nx test a --watch", "just test watch",
		"mise run test -- -w", "docker compose exec app vitest")
	wantRefused(t, reasonListing, "just --list", "just --show test", "task --summary test", "turbo run test --dry=json",
		"mise run -n test", "nx run-many -t test --graph", "git commit --dry-run -m x", "git push -n")
	wantRefused(t, reasonInteractive, "docker exec -it app pytest", "just --choose", "git commit -pm x", "turbo test --ui=tui")
	wantRefused(t, reasonUnknown, "docker compose up", "docker compose run test", "docker compose exec -d app pytest",
		"docker compose exec app cat test.log", "docker compose logs test", "nix develop", "direnv exec .", "git log", "git show test")
	wantRefused(t, reasonEditor, "git commit", "git commit -a", "git commit --amend", "git commit -em x")
	wantRefused(t, reasonNoHooks, "git commit -nm x", "git push --no-verify")
	wantRefused(t, reasonForced, "git push -uf", "git push origin :old", "git push --force-with-lease=a")
}

func FuzzRecognise(f *testing.F) {
	f.Add("timeout 5 env A=b npx -p x vitest run --reporter=dot")
	f.Add("make -kC  test")
	f.Fuzz(func(t *testing.T, command string) {
		if family, reason := Command(strings.Split(command, " ")); (family == nil) == (reason == "") {
			t.Errorf("got %v and the reason %q", family, reason)
		} else if family != nil {
			wantNamed(t, strings.Split(command, " "))
		}
	})
}

func TestOtherWorkOfBunSwiftAndWebToolsIsRefused(t *testing.T) {
	wantRefused(t, reasonWatcher, "bun test --watch", "bun --hot test", "vite build -w", "tsup --watch")
	wantRefused(t, reasonListing, "swift test list", "swift build --show-bin-path", "xcodebuild -list", "xcodebuild -showBuildSettings")
	wantRefused(t, reasonTask, "xcodebuild archive", "xcodebuild -exportArchive")
	wantRefused(t, reasonUnknown, "swift", "swift run", "swift a.swift test", "vite", "next dev", "astro preview")
}

func TestATasksArgumentMayPickTests(t *testing.T) {
	for command, want := range map[string]bool{"just test-one TestCart": true, "just test": false, "mise run test": false} {
		if f, _ := Command(strings.Fields(command)); f.Picked != want {
			t.Errorf("%s: picked is %v", command, f.Picked)
		}
	}
}
