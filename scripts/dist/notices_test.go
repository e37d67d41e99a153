package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// toolFolders returns the folder of every binary's module.
func toolFolders(t *testing.T) []string {
	t.Helper()
	world.WatchRepo()
	folders, err := filepath.Glob("../../cmd/ds-*")
	if err != nil || len(folders) == 0 {
		t.Fatalf("found no binary: %v", err)
	}
	return folders
}

// read returns the text of a file, which is named from this package's folder.
func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestLicencesComeFromTheVersionsInEachGoMod(t *testing.T) {
	for _, tool := range toolFolders(t) {
		folders, err := linked(tool, runtime.GOOS)
		if err != nil || folders["github.com/urfave/cli/v2"] == "" {
			t.Fatalf("%s links %v: %v", tool, folders, err)
		}
		goMod := read(t, filepath.Join(tool, "go.mod"))
		for module, folder := range folders {
			_, version, _ := strings.Cut(filepath.Base(folder), "@")
			if version == "" || !strings.Contains(goMod, module+" "+version) {
				t.Errorf("%s: the licence of %s comes from %s, which go.mod does not name", tool, module, folder)
			}
		}
	}
}
