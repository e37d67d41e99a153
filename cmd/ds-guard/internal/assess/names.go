package assess

import (
	"path/filepath"
	"strings"
)

// What the name of a file says about its worth. Each list holds patterns.
var (
	// cacheNames are made by tools wherever they appear.
	cacheNames = []string{
		"node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".nox", ".venv", ".next",
		".nuxt", ".turbo", ".parcel-cache", ".svelte-kit", ".angular", ".gradle", ".dart_tool", ".nyc_output", ".cache",
		".eslintcache", ".DS_Store", "Thumbs.db", ".terraform", ".ipynb_checkpoints", ".hypothesis", ".vite",
		"DerivedData", "htmlcov", "*.egg-info", "*.pyc", "*.pyo", "*.tsbuildinfo",
	}
	// outputNames are what builds, tests and editors leave behind, unless git tracks them.
	outputNames = []string{
		"dist", "build", "out", "target", "coverage", "obj", "_build", "_site", "venv", "tmp", "temp", "logs",
		"test-results", "playwright-report", "storybook-static", "cmake-build-*", ".coverage", "coverage.*", "*.o",
		"*.obj", "*.a", "*.so", "*.class", "*.log", "*.log.*", "*.out", "*.tmp", "*.temp", "*.pid", "*.prof", "*.pprof",
		"*.test", "*.orig", "*.rej", "*.bak", "*.swp", "*.swo", "*~", "*.map", "*.tgz", "*.whl", "*.exe", "*.tfplan",
		"tfplan", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "Cargo.lock", "poetry.lock", "uv.lock",
		"go.sum", "Gemfile.lock",
	}
	// preciousNames are ignored by git because they are private or large, not because they can be made again.
	preciousNames = []string{
		".env", ".env.*", "*.env", ".envrc", ".npmrc", ".netrc", "*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore",
		"id_*", "*secret*", "*credential*", "*.tfstate", "*.tfstate.*", "*.tfvars", "*.db", "*.sqlite", "*.sqlite3",
		"*.sql", "*.dump", "*.local", "*.local.*", "local.*", "local_settings.py", "*.override.*", "data", "*-data",
		"*_data", "pgdata", "db", "datasets", "uploads", "media", "storage", "backup", "backups", "checkpoints", "notes",
		"private", "scratch", "*.md", "*.ipynb", "*.ckpt", "*.pt", "*.safetensors", ".idea", ".vscode",
	}
	// fetchedNames are ignored directories that hold others' files or rendered ones, whatever those are called.
	fetchedNames = []string{"vendor", "third_party", "deps", "Pods", "bower_components", "site", "gen", "generated"}
	// sourceDirs are at the root of a repository.
	sourceDirs = []string{"src", "lib", "app", "internal", "pkg", "cmd"}
	// reportNames are files that a program's output is commonly saved in, again and again.
	reportNames = []string{
		"*.txt", "*.json", "*.jsonl", "*.csv", "*.tsv", "*.xml", "*.html", "*.diff", "*.patch", "*.svg", "*.png",
	}
)

func named(path string, patterns ...string) bool {
	return matchesAny(patterns, filepath.Base(path))
}

// below reports whether any element of a relative path has one of the names.
func below(relative string, patterns ...string) bool {
	for element := range strings.SplitSeq(filepath.ToSlash(relative), "/") {
		if named(element, patterns...) {
			return true
		}
	}
	return false
}

// generated reports whether a relative path is, or lies in, something that tools make again.
func generated(relative string) bool {
	return below(relative, cacheNames...) || below(relative, outputNames...)
}
