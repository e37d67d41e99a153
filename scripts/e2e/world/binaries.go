package world

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

// binDir holds this test process's own build of our binaries. Nothing writes to it while the tests run.
var binDir string

// lastBuild keeps the binaries of the last test process that ended. They only save time: "go build" checks each
// against the source, and links it again if it is out of date.
var lastBuild = InRepo(".cache/e2e/last")

// Main builds our binaries, runs a package's tests and exits. With the e2e build tag, on Linux, the tests run in a
// network namespace that has nothing but loopback.
func Main(m *testing.M) {
	runIfIsolated(m)
	if err := build(); err != nil {
		fmt.Fprintln(os.Stderr, "cannot build the binaries:", err)
		_ = os.RemoveAll(binDir)
		os.Exit(1)
	}
	code := runIsolated(m)
	for _, name := range Binaries() {
		_ = os.Rename(filepath.Join(binDir, name), filepath.Join(lastBuild, name))
	}
	_ = os.RemoveAll(binDir)
	os.Exit(code)
}

// build makes binDir and builds every binary into it, as "make build" does but with no version.
func build() error {
	err := os.MkdirAll(lastBuild, 0o755)
	if err != nil {
		return err
	}
	binDir, err = os.MkdirTemp(filepath.Dir(lastBuild), "bin")
	if err != nil {
		return err
	}
	for _, name := range Binaries() {
		// Sharing a file by a hard link is safe, because "go build" replaces a binary and never writes into it.
		_ = os.Link(filepath.Join(lastBuild, name), filepath.Join(binDir, name))
		cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-tags=urfave_cli_no_docs", "-ldflags=-s -w", "-o", binDir)
		cmd.Dir = InRepo("cmd/" + name)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", name, err, out)
		}
	}
	return nil
}

// Built returns the path of one of our binaries, as today's source builds it.
func (w *World) Built(name string) string {
	w.T.Helper()
	if binDir == "" {
		w.T.Fatal("the TestMain of this package must call world.Main")
	}
	return filepath.Join(binDir, name)
}

// Binaries returns the names of all our binaries.
func Binaries() (names []string) {
	dirs, _ := filepath.Glob(InRepo("cmd/ds-*"))
	for _, dir := range dirs {
		names = append(names, filepath.Base(dir))
	}
	return names
}

// HookBinaries returns the names of the binaries that a client runs as hooks.
func HookBinaries() (names []string) {
	for _, tool := range tools.All() {
		if len(needs.Of(tool).Events) > 0 {
			names = append(names, tool.Binary())
		}
	}
	return names
}
