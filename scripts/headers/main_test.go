package main

import (
	"go/parser"
	"go/token"
	"testing"
)

func TestCrowdedHeaders(t *testing.T) {
	for statement, crowded := range map[string]bool{
		"if ok {}":                              false,
		"if v, ok := m[k]; ok {}":               false,
		"if v, err = f(); err != nil {}":        false,
		"switch n := len(s); { case n > 1: }":   false,
		"if list = append(list, 0); set {}":     true,
		"if text = trim(text); text == \"\" {}": true,
		"if n++; n == 1 {}":                     true,
		"if a {} else if v.Adopt(); b {}":       true,
		"if n := len(s); set { use(n) }":        true,
		"switch n := 1; kind { case a: f(n) }":  true,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func f() { "+statement+" }", 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := crowdedHeaders(file) != nil; got != crowded {
			t.Errorf("%s: crowded is %v", statement, got)
		}
	}
}
