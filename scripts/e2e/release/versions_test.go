//go:build e2e

package release

import (
	"debug/buildinfo"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"downshift/scripts/e2e/world"
)

// wantVersionsOfGoMod checks that every module in one of our binaries has the version that the binary's go.mod names.
// A build in the workspace fails this, because it takes the highest version that any of our modules names.
func wantVersionsOfGoMod(t *testing.T, binary string) {
	t.Helper()
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	if len(info.Deps) == 0 {
		t.Fatalf("%s names no module", binary)
	}
	named := requiredVersions(t, world.InRepo("cmd/"+filepath.Base(binary)+"/go.mod"))
	for _, linked := range info.Deps {
		if linked.Version != named[linked.Path] {
			t.Errorf("%s links %s %s, and its go.mod names %q", binary, linked.Path, linked.Version, named[linked.Path])
		}
	}
}

// requiredVersions returns the versions in a go.mod, by module.
func requiredVersions(t *testing.T, goMod string) map[string]string {
	t.Helper()
	text, err := exec.Command("go", "mod", "edit", "-json", goMod).Output()
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Require []struct{ Path, Version string }
	}
	if err := json.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	versions := map[string]string{}
	for _, module := range file.Require {
		versions[module.Path] = module.Version
	}
	return versions
}
