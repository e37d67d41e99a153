package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// The Makefile and install.sh find the binaries by themselves. GoReleaser and the workspace need a list.
func TestEveryBinaryIsInTheReleaseAndTheWorkspace(t *testing.T) {
	lists := []struct{ file, entry string }{
		{".goreleaser.yaml", "  - { <<: *build, id: %[1]s, binary: %[1]s, dir: cmd/%[1]s }\n"},
		{".goreleaser.yaml", "  - { <<: *archive, id: %[1]s, ids: [%[1]s] }\n"},
		{"go.work", "\t./cmd/%[1]s\n"},
	}
	for _, folder := range toolFolders(t) {
		tool := filepath.Base(folder)
		if tool == "ds-route" { // its entries are written in full, and the others copy them
			continue
		}
		for _, list := range lists {
			entry := fmt.Sprintf(list.entry, tool)
			if !strings.Contains(read(t, "../../"+list.file), entry) {
				t.Errorf("%s needs the line:\n%s", list.file, entry)
			}
		}
	}
}

func TestGoReleaserBuildsInEachModule(t *testing.T) {
	config := read(t, "../../.goreleaser.yaml")
	for _, setting := range []string{"dir: cmd/ds-route\n", "ids: [ds-route]\n", "env: [GOWORK=off,"} {
		if !strings.Contains(config, setting) {
			t.Errorf(".goreleaser.yaml lacks %q", setting)
		}
	}
}
