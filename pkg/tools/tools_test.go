package tools

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func TestRedactionComesFirstInTheChainAndStoringLast(t *testing.T) {
	chain := Chain()
	if chain[0] != Redact || chain[len(chain)-1] != Stash || !slices.Contains(chain, Compact) {
		t.Errorf("got %v", chain)
	}
	for i, tool := range chain {
		if place := tool.Facts().ChainPlace; place != i+1 {
			t.Errorf("%s has place %d, want %d: each place is used once", tool, place, i+1)
		}
	}
}

func TestEachToolHasOneRow(t *testing.T) {
	for i, f := range table {
		if slices.Index(All(), f.Tool) != i {
			t.Errorf("%s has two rows", f.Tool)
		}
	}
}

func TestTheRowsAreTheHookBinaries(t *testing.T) {
	mains, _ := filepath.Glob("../../cmd/*/main.go")
	if len(mains) == 0 {
		t.Skip("the module is not in its repository")
	}
	hookLiteral := regexp.MustCompile(`\b(cmdline|hookcmd)\.Hook\{|Name: "hook"`)
	fallback := regexp.MustCompile(`\bFallback:`)
	var found []Tool
	for _, path := range mains {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if !hookLiteral.Match(source) {
			continue
		}
		tool, hasRow := Of(filepath.Dir(path))
		if !hasRow {
			t.Errorf("%s is a hook, but has no row", path)
		} else if tool.Facts().Protector != fallback.Match(source) {
			t.Errorf("%s must have a Fallback exactly if its row says Protector", path)
		}
		found = append(found, tool)
	}
	for _, tool := range All() {
		if !slices.Contains(found, tool) {
			t.Errorf("%s has a row, but no hook under cmd", tool)
		}
	}
}

func TestOf(t *testing.T) {
	for program, want := range map[string]Tool{
		"ds-route":              Route,
		"/a b/ds-guard":         Guard,
		"C:/tools/ds-stash.exe": Stash,
		"route":                 "",
		"ds-setup":              "",
		"my-ds-route":           "",
		"ds-route.sh":           "",
		"ds-route/run":          "",
		"":                      "",
	} {
		if got, ok := Of(program); ok != (want != "") || ok && got != want {
			t.Errorf("%q: got %q and %v, want %q", program, got, ok, want)
		}
	}
}

func TestOnlyRoutingAndCompactionAreSetUpUnasked(t *testing.T) {
	for _, tool := range append(All(), "unknown") {
		if want := tool == Route || tool == Compact; tool.Default() != want {
			t.Errorf("%s: got %v", tool, !want)
		}
	}
}
