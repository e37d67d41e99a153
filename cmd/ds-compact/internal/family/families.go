package family

// The families whose commands name their runner.
var (
	BunTest       = Family{Name: "bun", newReader: newBunReader}
	CargoTest     = Family{Name: "cargotest", newReader: newCargoReader}
	CargoBuild    = Family{Name: "cargobuild", BuildOnly: true, newReader: newCargoReader}
	CTest         = Family{Name: "ctest", newReader: newCTestReader}
	Dotnet        = Family{Name: "dotnet", newReader: newDotnetReader}
	GoTest        = Family{Name: "gotest", newReader: newQuietGoReader, resumes: isGoFail}
	GoTestVerbose = Family{Name: "gotest", newReader: newGoReader, resumes: isGoFail}
	GoBuild       = Family{Name: "gobuild", BuildOnly: true, newReader: newQuietGoReader}
	Gradle        = Family{Name: "gradle", newReader: func() Reader { return &gradleReader{} }}
	Jest          = Family{Name: "jest", newReader: newJestReader, resumes: startsJest}
	Maven         = Family{Name: "maven", newReader: newMavenReader}
	Mocha         = Family{Name: "mocha", newReader: func() Reader { return &mochaReader{} }}
	NodeTest      = Family{Name: "nodetest", newReader: newNodeReader}
	PHPUnit       = Family{Name: "phpunit", newReader: newPHPUnitReader}
	Playwright    = Family{Name: "playwright", newReader: newPlaywrightReader}
	Pytest        = Family{Name: "pytest", newReader: newPytestReader}
	RSpec         = Family{Name: "rspec", newReader: newRSpecReader}
	Swift         = Family{Name: "swift", newReader: newSwiftReader}
	Unittest      = Family{Name: "unittest", newReader: newUnittestReader}
	Vitest        = Family{Name: "vitest", newReader: newVitestReader}
	WebBuild      = Family{Name: "web", newReader: newWebReader}
	Xcodebuild    = Family{Name: "xcodebuild", newReader: newSwiftReader}
)

// The families whose runners are known only by their output.
var (
	CMakeBuild = Family{Name: "cmake", newReader: newScriptReader}
	MakeBuild  = Family{Name: "make", newReader: newScriptReader}
	NpmScript  = Family{Name: "npm", newReader: newScriptReader}
	// AnyScript is the family of a command that the user has named, and of a line that runs tools of several families.
	AnyScript = Family{Name: "script", newReader: newScriptReader}
	// GitHooks is the family of the git commands whose hooks may run tests. No reader knows git's own lines, so they stay.
	GitHooks = Family{Name: "git", newReader: newScriptReader}
	// Nextest is read like a script, because Cargo's build comes before the tests.
	Nextest = Family{Name: "nextest", newReader: newScriptReader}
	// TaskScript is the family of the task runners. Like make, they hide the commands that they run.
	TaskScript = Family{Name: "task", newReader: newScriptReader}
)
