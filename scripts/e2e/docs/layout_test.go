package docs

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// A sourcePackage is one of our packages, as it is built for Linux.
type sourcePackage struct {
	// folder and files are relative to the repository.
	folder string
	files  []string
	// code counts its lines, without comments and blank lines.
	code int
	// deps are the folders of all our packages that it links, and imports those that it names itself.
	deps, imports []string
}

// client returns the folder under pkg/harness that a folder belongs to, or "" for one that is no client's.
func client(folder string) string {
	rest, ok := strings.CutPrefix(folder, "pkg/harness/")
	name, _, _ := strings.Cut(rest, "/")
	if !ok || name == "internal" {
		return ""
	}
	return name
}

func sourcePackages(t *testing.T, w *world.World) map[string]sourcePackage {
	t.Helper()
	const format = `{{.ImportPath}}|{{join .GoFiles " "}}|{{join .Deps " "}}|{{join .Imports " "}}`
	cmd := exec.Command("go", "list", "-f", format, "work")
	cmd.Dir, cmd.Env = world.InRepo("."), append(os.Environ(), "GOOS=linux")
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string]sourcePackage{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(line, "|")
		p := sourcePackage{folder: strings.TrimPrefix(fields[0], "downshift/")}
		for file := range strings.FieldsSeq(fields[1]) {
			path := p.folder + "/" + file
			p.files = append(p.files, path)
			p.code += codeLines(w.Read(world.InRepo(path)))
		}
		p.deps, p.imports = ourFolders(fields[2]), ourFolders(fields[3])
		packages[p.folder] = p
	}
	return packages
}

func ourFolders(importPaths string) (folders []string) {
	for path := range strings.FieldsSeq(importPaths) {
		if folder, ours := strings.CutPrefix(path, "downshift/"); ours {
			folders = append(folders, folder)
		}
	}
	return folders
}

func codeLines(source string) (n int) {
	for line := range strings.Lines(source) {
		if text := strings.TrimSpace(line); text != "" && !strings.HasPrefix(text, "//") {
			n++
		}
	}
	return n
}

func TestPackagesAreSmallAndClientsAreApart(t *testing.T) {
	const packageLimit = 2800
	packages := sourcePackages(t, world.New(t))
	for _, p := range packages {
		if p.code > packageLimit {
			t.Errorf("%s has %d lines of code, over the limit of %d", p.folder, p.code, packageLimit)
		}
		for _, dep := range p.deps {
			if own, other := client(p.folder), client(dep); own != "" && other != "" && own != other {
				t.Errorf("%s links %s, which is another client's", p.folder, dep)
			}
		}
	}
}

// SECURITY.md has a table of the folders that an auditor of ds-route reads: a row for what every client needs, and one
// for each client.
func TestAnAuditorOfRouteReadsWhatSecurityMdLists(t *testing.T) {
	const auditLimit = 8400
	w := world.New(t)
	packages := sourcePackages(t, w)
	route := packages["cmd/ds-route"]
	_, section, _ := strings.Cut(w.Read(world.InRepo("SECURITY.md")), "## Auditing ds-route")
	section, _, _ = strings.Cut(section, "\n## ")

	// Each client has its own folders, and those of the shared helpers that only some clients use.
	needs := map[string][]string{}
	for _, dep := range route.deps {
		if name := client(dep); name != "" {
			needs[name] = append(append(needs[name], dep), packages[dep].deps...)
		}
	}
	common := []string{route.folder}
	for _, folder := range route.imports {
		if client(folder) == "" {
			common = append(append(common, folder), packages[folder].deps...)
		}
	}
	common = slices.DeleteFunc(common, func(folder string) bool { return strings.HasPrefix(folder, "pkg/harness/") })
	listed := func(row string) (folders []string) {
		line := regexp.MustCompile(`(?m)^\| ` + row + ` .*`).FindString(section)
		for _, m := range regexp.MustCompile("`([\\w/-]+)`").FindAllStringSubmatch(line, -1) {
			folders = append(folders, m[1])
		}
		return folders
	}
	for name, folders := range needs {
		said := append(listed("Always"), "cmd/ds-route")
		for _, folder := range listed("`" + name + "`") {
			if !strings.HasPrefix(folder, "pkg/") {
				folder = "pkg/harness/" + folder
			}
			said = append(said, folder)
		}
		read := slices.Compact(slices.Sorted(slices.Values(slices.Concat(common, folders))))
		code := 0
		for _, folder := range read {
			code += packages[folder].code
			if !slices.Contains(said, folder) && !strings.HasPrefix(folder, "cmd/ds-route/internal/") {
				t.Errorf("ds-route with %s links %s, which SECURITY.md does not list", name, folder)
			}
		}
		t.Logf("ds-route with %s: %d lines of code", name, code)
		if code > auditLimit {
			t.Errorf("ds-route with %s has %d lines of code, over the limit of %d", name, code, auditLimit)
		}
	}
}
