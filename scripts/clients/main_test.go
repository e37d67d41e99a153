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
	folders, err := readFolders(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range tables {
		if text, _ := os.ReadFile(filepath.Join(root, table.File)); !bytes.Equal(text, table.source(folders)) {
			t.Errorf("%s is stale; run make generate", table.File)
		}
	}
	entries, _ := os.ReadDir(filepath.Join(root, "pkg", "harness"))
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name != "internal" && name != "testdata" && !slices.Contains(folders, name) {
			t.Errorf("pkg/harness/%s has no row in clients.txt", name)
		}
	}
}
