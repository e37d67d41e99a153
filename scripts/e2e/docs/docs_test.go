package docs

import (
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"downshift/pkg/harness"
	"downshift/scripts/e2e/conformance"
	"downshift/scripts/e2e/world"
)

// capabilityCells reads the tables of docs/harnesses.md, by client and capability.
func capabilityCells(w *world.World) map[[2]string]string {
	cells := map[[2]string]string{}
	var clients [][]string
	for line := range strings.Lines(w.Read(world.InRepo("docs/harnesses.md"))) {
		if strings.HasPrefix(line, "| Capability |") {
			clients = regexp.MustCompile(`\(clients/([a-z-]+)\.md\)`).FindAllStringSubmatch(line, -1)
		} else if row := regexp.MustCompile("^\\| `(\\w+)`:[^|]*\\| (.*) \\|").FindStringSubmatch(line); row != nil {
			for i, cell := range strings.Split(row[2], " | ") {
				cells[[2]string{clients[i][1], row[1]}] = cell
			}
		}
	}
	return cells
}

func TestHarnessTableHasTheCapabilities(t *testing.T) {
	w := world.New(t)
	cells := capabilityCells(w)
	pinned := w.Read(world.InRepo("scripts/e2e/package.json"))
	for _, h := range harness.All() {
		yes := "documented only"
		if version := regexp.MustCompile(`"` + conformance.Dialects[h.Name()].Package + `": "(.*)"`).FindStringSubmatch(pinned); version != nil {
			yes = "observed (" + version[1] + ")"
		}
		for field, can := range reflect.ValueOf(h.Capabilities()).Fields() {
			key := [2]string{h.Name(), field.Name}
			explained := regexp.MustCompile(`^not (possible|offered)[a-z ]*: \S`).MatchString(cells[key])
			agrees := explained
			if can.Bool() {
				agrees = strings.HasPrefix(cells[key], yes)
			}
			if !agrees {
				t.Errorf("%v is %v, and the table says %q", key, can, cells[key])
			}
			delete(cells, key)
		}
	}
	if len(cells) > 0 {
		t.Errorf("the code has nothing for %v", cells)
	}
}

// manual returns the text of each page in docs/, by its path.
func manual(w *world.World) map[string]string {
	files := w.Files(world.InRepo("docs"))
	maps.DeleteFunc(files, func(path, _ string) bool { return filepath.Ext(path) != ".md" })
	return files
}

// pages adds those at the repository's root.
func pages(w *world.World) map[string]string {
	all := manual(w)
	for _, name := range []string{"README.md", "CONTRIBUTING.md", "SECURITY.md"} {
		all[world.InRepo(name)] = w.Read(world.InRepo(name))
	}
	return all
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	pages := pages(world.New(t))
	for page, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+\.md)?(?:#([\w-]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := text
			if link[1] != "" {
				target = pages[filepath.Join(filepath.Dir(page), link[1])]
			}
			anchors := strings.NewReplacer(" ", "-", ".", "", "'", "", "`", "", ",", "").Replace(strings.ToLower(target))
			noSuchHeading := link[2] != "" && !strings.Contains(anchors, "#-"+link[2]+"\n")
			if target == "" || noSuchHeading {
				t.Errorf("%s has the link %s", page, link[0])
			}
		}
	}
}
