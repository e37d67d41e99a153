package family

// The families whose commands name their runner.
var (
	// BunTest drops "(pass)" tests and their files. Checked against Bun 1.5, which prints none when it notices an agent.
	BunTest = Family{Name: "bun", newReader: newBunReader}
	// CargoTest drops "... ok" and rows of dots, and what CargoBuild drops. Checked against Cargo 1.95.
	CargoTest = Family{Name: "cargotest", newReader: newCargoReader}
	// CargoBuild drops "Compiling", "Checking" and downloads.
	CargoBuild = Family{Name: "cargobuild", BuildOnly: true, newReader: newCargoReader}
	// CTest drops "Start" and "Passed". Checked against CTest 3.25.
	CTest = Family{Name: "ctest", newReader: newCTestReader}
	// Dotnet drops restore and build steps, and "Passed" in the SDK's 14 languages. Checked against SDK 10.0 with VSTest;
	// xUnit's own lines are not recorded.
	Dotnet = Family{Name: "dotnet", newReader: newDotnetReader}
	// GoTest drops downloads, and plain "ok" and "[no test files]" lines except the last. Checked against Go 1.26.
	GoTest = Family{Name: "gotest", newReader: newQuietGoReader, resumes: isGoFail}
	// GoTestVerbose also drops "=== RUN" and "--- PASS". It needs -v on the command line, and not in GOFLAGS.
	GoTestVerbose = Family{Name: "gotest", newReader: newGoReader, resumes: isGoFail}
	// GoBuild drops the downloads of "go build" and "go vet".
	GoBuild = Family{Name: "gobuild", BuildOnly: true, newReader: newQuietGoReader}
	// Gradle drops "PASSED" and tasks that printed nothing. Checked against Gradle 4.4 and 9.3.
	Gradle = Family{Name: "gradle", newReader: func() Reader { return &gradleReader{} }}
	// Jest drops "PASS" files, and "✓" tests with their suites. Checked against Jest 30.5.
	Jest = Family{Name: "jest", newReader: newJestReader, resumes: startsJest}
	// Maven drops passing classes, goal headings, rules, and compile and download progress, for phases up to "verify".
	// Checked against Maven 3.8 with Surefire 2.22.
	Maven = Family{Name: "maven", newReader: newMavenReader}
	// Mocha drops "✔" tests with their suites. Checked against Mocha 12.0.
	Mocha = Family{Name: "mocha", newReader: func() Reader { return &mochaReader{} }}
	// NodeTest drops passing tests and suites, as spec or TAP. Checked against Node.js 20 and 26.
	NodeTest = Family{Name: "nodetest", newReader: newNodeReader}
	// PHPUnit drops rows of dots, and "✔" tests with their classes. Checked against PHPUnit 9.6.
	PHPUnit = Family{Name: "phpunit", newReader: newPHPUnitReader}
	// Playwright drops "✓" tests and "[3/9]" progress. Checked against Playwright 1.66.
	Playwright = Family{Name: "playwright", newReader: newPlaywrightReader}
	// Pytest drops rows of dots, "PASSED", xdist's start lines, and the header once a test passes. Checked against
	// pytest 7.2 and 9.1, and xdist 3.8.
	Pytest = Family{Name: "pytest", newReader: newPytestReader}
	// RSpec drops a row of dots, and passing examples with their groups. Checked against RSpec 3.12.
	RSpec = Family{Name: "rspec", newReader: newRSpecReader}
	// Swift drops "[3/9]" steps, and the passing tests and suites of XCTest and Swift Testing. It has no recording: the
	// tests' input was written from the format.
	Swift = Family{Name: "swift", newReader: newSwiftReader}
	// Unittest drops "... ok" and a row of dots. Checked against Python 3.11, 3.12 and 3.15.
	Unittest = Family{Name: "unittest", newReader: newUnittestReader}
	// Vitest drops "✓" files, suites and tests. Checked against Vitest 4.1.
	Vitest = Family{Name: "vitest", newReader: newVitestReader}
	// WebBuild drops progress, and routes and assets under 100 kB. Checked against Next.js 16.5, Vite 8.4, Astro 5.18
	// and tsup 8.5.
	WebBuild = Family{Name: "web", newReader: newWebReader}
	// Xcodebuild drops steps that printed nothing, and tests as Swift does. It has no recording either.
	Xcodebuild = Family{Name: "xcodebuild", newReader: newSwiftReader}
)

// The families whose runners are known only by their output. Each drops what the runners in script.go would drop.
// Those include gotestsum, which was checked at 1.13.
var (
	// CMakeBuild drops "Building", "Linking" and "Built target", except the last. Checked against CMake 3.25, with Make
	// and Ninja.
	CMakeBuild = Family{Name: "cmake", newReader: newScriptReader}
	// MakeBuild drops compiler, ar and "mkdir -p" commands and directories that printed nothing. Checked against GNU Make 4.3.
	MakeBuild = Family{Name: "make", newReader: newScriptReader}
	// NpmScript is the family of package scripts. Checked against npm 11, Yarn 1.22 and pnpm 12.
	NpmScript = Family{Name: "npm", newReader: newScriptReader}
	// AnyScript is the family of a command that the user has named, and of a line that runs tools of several families.
	AnyScript = Family{Name: "script", newReader: newScriptReader}
	// GitHooks is the family of the git commands whose hooks may run tests. No reader knows git's own lines, so they stay.
	GitHooks = Family{Name: "git", newReader: newScriptReader}
	// Nextest is read like a script, because Cargo's build comes before the tests. It drops "PASS", up to the first test
	// whose output is shown. Checked against one recorded run.
	Nextest = Family{Name: "nextest", newReader: newScriptReader}
	// TaskScript is the family of the task runners. Like make, they hide the commands that they run. Checked against
	// Turborepo 2.11 and Lerna 8.2.
	TaskScript = Family{Name: "task", newReader: newScriptReader}
)
