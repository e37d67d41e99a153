package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestTablesAreCurrent(t *testing.T) {
	const root = "../.."
	list, err := readList(root)
	if err != nil {
		t.Fatal(err)
	}
	for file, source := range list.sources() {
		if text, _ := os.ReadFile(filepath.Join(root, file)); !bytes.Equal(text, source) {
			t.Errorf("%s is stale; run make generate", file)
		}
	}
	entries, _ := os.ReadDir(filepath.Join(root, "pkg", "harness"))
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name != "internal" && name != "testdata" && !slices.Contains(list.folders, name) {
			t.Errorf("pkg/harness/%s has no row in clients.txt", name)
		}
	}
}
