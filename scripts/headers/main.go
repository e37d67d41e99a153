// Command headers lists each "if" and "switch" whose header does something that its condition is not about. A reader
// takes such a statement for conditional, or misses it. Its arguments are folders, and "make lint" runs it.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
)

func main() {
	positions, failed := token.NewFileSet(), false
	for _, root := range os.Args[1:] {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.Name() == "testdata" || entry.Name() == "node_modules":
				return fs.SkipDir
			case filepath.Ext(path) != ".go":
				return nil
			}
			file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for _, at := range crowdedHeaders(file) {
				fmt.Printf("%s: give the statement in this header a line of its own\n", positions.Position(at))
				failed = true
			}
			return nil
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	if failed {
		os.Exit(1)
	}
}

func crowdedHeaders(file *ast.File) (found []token.Pos) {
	for node := range ast.Preorder(file) {
		var first ast.Stmt
		var conditions []ast.Expr
		switch s := node.(type) {
		case *ast.IfStmt:
			first, conditions = s.Init, []ast.Expr{s.Cond}
		case *ast.SwitchStmt:
			first, conditions = s.Init, switchConditions(s)
		}
		if first != nil && !serves(first, conditions) {
			found = append(found, first.Pos())
		}
	}
	return found
}

func switchConditions(s *ast.SwitchStmt) (conditions []ast.Expr) {
	if s.Tag != nil {
		conditions = append(conditions, s.Tag)
	}
	for _, clause := range s.Body.List {
		conditions = append(conditions, clause.(*ast.CaseClause).List...)
	}
	return conditions
}

// serves reports whether a header's statement is there for the conditions. It is when it declares a variable that
// they test, or has the usual form "x, err = f(); err != nil".
func serves(statement ast.Stmt, conditions []ast.Expr) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok {
		return false
	}
	return slices.ContainsFunc(assignment.Lhs, func(target ast.Expr) bool {
		variable, ok := target.(*ast.Ident)
		return ok && (assignment.Tok == token.DEFINE || variable.Name == "err") && mentions(conditions, variable.Name)
	})
}

func mentions(conditions []ast.Expr, name string) bool {
	for _, condition := range conditions {
		for node := range ast.Preorder(condition) {
			if variable, ok := node.(*ast.Ident); ok && variable.Name == name {
				return true
			}
		}
	}
	return false
}
