package paths

import (
	"path/filepath"
	"strings"

	"downshift/pkg/shell"
)

// These lists of patterns say what a file is worth, going by its name.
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

// Named reports whether the last element of a path matches any of the patterns.
func Named(path string, patterns ...string) bool {
	return MatchesAny(patterns, filepath.Base(path))
}

// AnyPartNamed reports whether any element of a relative path matches any of the patterns.
func AnyPartNamed(relative string, patterns ...string) bool {
	for element := range strings.SplitSeq(filepath.ToSlash(relative), "/") {
		if Named(element, patterns...) {
			return true
		}
	}
	return false
}

// IsGenerated reports whether a relative path is, or lies in, a cache or output.
func IsGenerated(relative string) bool {
	return InCache(relative) || AnyPartNamed(relative, outputNames...)
}

// IsPrecious reports whether a relative path is, or lies in, something named like secrets or data.
func IsPrecious(relative string) bool { return AnyPartNamed(relative, preciousNames...) }

// IsFetched reports whether a relative path is, or lies in, a directory of downloaded or rendered files.
func IsFetched(relative string) bool { return AnyPartNamed(relative, fetchedNames...) }

// InSourceDir reports whether a path, relative to the root of a repository, lies among its sources.
func InSourceDir(relative string) bool { return WithinAny(relative, sourceDirs...) }

// IsReport reports whether a file is of a kind that a program's output is commonly saved in.
func IsReport(file string) bool { return Named(file, reportNames...) }

// MatchesAny reports whether the whole text matches any of the patterns, in which "*" also matches a slash.
func MatchesAny(patterns []string, text string) bool {
	for _, pattern := range patterns {
		if !endsDiffer(pattern, text) && shell.Match(pattern, text) {
			return true
		}
	}
	return false
}

// endsDiffer rules out most patterns by their first and last byte, which matters when a whole tree is matched.
func endsDiffer(pattern, text string) bool {
	if pattern == "" || text == "" {
		return false
	}
	first, last := pattern[0], pattern[len(pattern)-1]
	startDiffers := first != '*' && first != text[0]
	endDiffers := last != '*' && last != text[len(text)-1]
	return startDiffers || endDiffers
}

// FoldGitDir spells any ".GIT" in a path as ".git", which is the same directory on the usual volumes of macOS and Windows.
func FoldGitDir(file string) string {
	parts := strings.Split(file, string(filepath.Separator))
	for i, part := range parts {
		if strings.EqualFold(part, ".git") {
			parts[i] = ".git"
		}
	}
	return strings.Join(parts, string(filepath.Separator))
}

// IsCache reports whether a file is named like a cache that tools make again.
func IsCache(file string) bool { return Named(file, cacheNames...) }

// InCache reports whether a relative path is, or lies in, a cache.
func InCache(relative string) bool { return AnyPartNamed(relative, cacheNames...) }

// IsOutput reports whether a file is named like something that a build, a test or an editor leaves behind.
func IsOutput(file string) bool { return Named(file, outputNames...) }
