package docs

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// An audit is a binary's row in the table of SECURITY.md that gives its size and its modules.
type audit struct {
	own, shared int
	modules     []string
}

func readAudits(w *world.World) map[string]audit {
	text := w.Read(world.InRepo("SECURITY.md"))
	quoted := func(text string) (names []string) {
		for _, m := range regexp.MustCompile("`([a-z.]+\\.[a-z]+/[^`]+)`").FindAllStringSubmatch(text, -1) {
			names = append(names, m[1])
		}
		return names
	}
	number := func(text string) int { n, _ := strconv.Atoi(strings.ReplaceAll(text, ",", "")); return n }
	common := regexp.MustCompile(`(?s)Every binary links .*?\n\n`).FindString(text)
	audits := map[string]audit{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(ds-\\w+)` \\| ([\\d,]+) \\| ([\\d,]+) \\|(.*)").FindAllStringSubmatch(text, -1) {
		audits[row[1]] = audit{number(row[2]), number(row[3]), slices.Sorted(slices.Values(quoted(common + row[4])))}
	}
	return audits
}

func goList(t *testing.T, system, binary, format string) []string {
	t.Helper()
	cmd := exec.Command("go", "list", "-deps", "-tags", "urfave_cli_no_docs", "-f", format, world.InRepo("cmd/"+binary))
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

func TestBinariesAreAsSecurityMdSays(t *testing.T) {
	w := world.New(t)
	audits := readAudits(w)
	for _, binary := range world.Binaries() {
		said := audits[binary]
		got := audit{}
		for _, system := range systems {
			got.modules = append(got.modules, goList(t, system, binary, "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}")...)
		}
		got.modules = slices.Compact(slices.Sorted(slices.Values(got.modules)))
		const ourFiles = `{{if .Module}}{{if .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}{{end}}`
		for _, file := range goList(t, "linux", binary, ourFiles) {
			lines := strings.Count(w.Read(file), "\n")
			switch {
			case strings.HasPrefix(file, world.InRepo("pkg")):
				got.shared += lines
			case strings.HasPrefix(file, world.InRepo("cmd/"+binary)+"/"):
				got.own += lines
			default:
				t.Errorf("%s is built from %s", binary, file)
			}
		}
		near := func(said, got int) bool { return max(said, got)*10 <= min(said, got)*11 }
		if !slices.Equal(said.modules, got.modules) || !near(said.own, got.own) || !near(said.shared, got.shared) {
			t.Errorf("%s is %+v, and SECURITY.md says %+v", binary, got, said)
		}
	}
}

var systems = []string{"linux", "darwin", "windows"}

func TestBinariesHaveNoWayToANetwork(t *testing.T) {
	w := world.New(t)
	// A stripped Go binary still has the name of each function that the linker kept.
	opens := regexp.MustCompile(`\x00(syscall|golang.org/x/sys/unix|modernc.org/libc|net)\.` +
		`(\(\*\w+\)\.)?X?([sS]ocket|[cC]onnect|Dial\w*|Listen\w*)\x00`)
	if program, _ := exec.LookPath("go"); runtime.GOOS == "linux" && !opens.MatchString(w.Read(program)) {
		t.Fatal("the search misses the go command's network code")
	}
	for _, binary := range world.Binaries() {
		forbidden := map[string]string{"ds-route": "net os/exec", "ds-stash": "" /* SQLite's C library brings net */}
		packages, listed := forbidden[binary]
		if !listed {
			packages = "net"
		}
		for _, system := range systems {
			for _, linked := range goList(t, system, binary, "{{.ImportPath}}") {
				if slices.Contains(strings.Fields(packages+" net/http crypto/tls plugin"), linked) {
					t.Errorf("on %s, %s links %s", system, binary, linked)
				}
			}
		}
		if function := opens.FindString(w.Read(w.Built(binary))); function != "" && runtime.GOOS == "linux" {
			t.Errorf("%s has the function %q", binary, function)
		}
	}
}
