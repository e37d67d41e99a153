package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// systems are those that a release is built for.
var systems = []string{"linux", "darwin", "windows"}

// writeNotices writes a file for each binary with the licences of all that it links on any system. Those licences
// require that their text comes with a compiled copy.
func writeNotices(dir string, binaries []string) error {
	for _, binary := range binaries {
		text, err := notices(binary)
		if err != nil {
			return fmt.Errorf("%s: %w", binary, err)
		}
		if err := os.MkdirAll(filepath.Join(dir, binary), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, binary, "THIRD_PARTY_LICENSES"), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func notices(binary string) ([]byte, error) {
	// Some systems package Go without its licence file. The module golang.org/x/sys has the same one.
	goLicence, err := goList("scripts", "linux", "-f", "{{.Module.Dir}}", "golang.org/x/sys/cpu")
	if err != nil {
		return nil, err
	}
	folders := map[string]string{"the Go standard library": strings.TrimSpace(goLicence)}
	for _, system := range systems {
		modules, err := linked(filepath.Join("cmd", binary), system)
		if err != nil {
			return nil, err
		}
		maps.Copy(folders, modules)
	}

	var text []byte
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		files, _ := filepath.Glob(filepath.Join(folders[module], "*LICEN[SC]E*"))
		if files == nil {
			return nil, fmt.Errorf("it links %s, which has no licence file", module)
		}
		for _, file := range files {
			licence, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "===== %s: %s =====\n\n%s\n", module, filepath.Base(file), licence)
		}
	}
	return text, nil
}

// linked returns the folder of each third-party module that the program in dir links on a system, by the module's path.
func linked(dir, system string) (map[string]string, error) {
	out, err := goList(dir, system, "-deps", "-tags", "urfave_cli_no_docs", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}", ".")
	if err != nil {
		return nil, err
	}
	folders := map[string]string{}
	for line := range strings.Lines(out) {
		module, folder, found := strings.Cut(strings.TrimSpace(line), " ")
		if found && !strings.HasPrefix(module, "downshift/") {
			folders[module] = folder
		}
	}
	return folders, nil
}

// goList runs "go list" as a release is built: in one module, outside the workspace.
func goList(dir, system string, args ...string) (string, error) {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOWORK=off", "CGO_ENABLED=0", "GOOS="+system)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return string(out), err
}
