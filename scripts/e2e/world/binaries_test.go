package world

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// demoSource is a binary that prints a word from its code and one from an embedded file.
const demoSource = `package main

import (
	_ "embed"
	"fmt"
)

//go:embed data/word.txt
var word string

func main() { fmt.Print("first code, " + word) }
`

// demoTest is an integration test that logs what the binary prints.
const demoTest = `package demo

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestMain(m *testing.M) { world.Main(m) }

func TestDemo(t *testing.T) { t.Log(world.New(t).Output("", "ds-demo")) }
`

// smallCheckout makes the project a checkout that has this package, one binary, and two packages that test it.
func smallCheckout(t *testing.T) *World {
	w := New(t)
	goMod := w.Read(InRepo("scripts/go.mod"))
	w.Write("scripts/go.mod", strings.Replace(goMod, "../pkg", strconv.Quote(InRepo("pkg")), 1))
	w.Write("scripts/go.sum", w.Read(InRepo("scripts/go.sum")))
	if err := os.CopyFS(w.Path("scripts/e2e/world"), os.DirFS(".")); err != nil {
		t.Fatal(err)
	}
	w.Write("scripts/e2e/one/demo_test.go", demoTest)
	w.Write("scripts/e2e/two/demo_test.go", demoTest)
	w.Write("cmd/ds-demo/go.mod", "module downshift/cmd/ds-demo\n\ngo 1.26.0\n")
	w.Write("cmd/ds-demo/main.go", demoSource)
	w.Write("cmd/ds-demo/data/word.txt", "first data")
	goCommand(w, "work", "init", "./scripts", "./cmd/ds-demo")
	return w
}

// goCommand runs this machine's go in the project.
func goCommand(w *World, args ...string) string {
	w.T.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = w.Project
	cmd.Env = append(cmd.Environ(), "GOFLAGS=", "GOWORK="+filepath.Join(w.Project, "go.work"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.T.Fatalf("go %s: %v\n%s", args[0], err, out)
	}
	return string(out)
}

func TestNoTestRunsAStaleBinary(t *testing.T) {
	w := smallCheckout(t)
	wantInBothPackages := func(when, text string) {
		t.Helper()
		out := goCommand(w, "test", "-v", "-p=2", "./scripts/e2e/one", "./scripts/e2e/two")
		if strings.Count(out, text) != 2 {
			t.Fatalf("%s: want %q twice in:\n%s", when, text, out)
		}
	}
	wantInBothPackages("with no bin/", "first code, first data")

	w.Write("bin/ds-demo", "#!/bin/sh\necho stale")
	wantInBothPackages("with a stale bin/", "first code, first data")
	wantInBothPackages("with nothing changed", "(cached)")

	w.Replace("cmd/ds-demo/data/word.txt", "first", "second")
	wantInBothPackages("after a change of an embedded file", "first code, second data")

	w.Replace("cmd/ds-demo/main.go", "first", "second")
	wantInBothPackages("after a change of the code", "second code, second data")
}
