// Package paths says what a path means to the guard: where it lies (the project, home, the system or a temporary
// directory), what its name says of its worth, and which files a glob names. Start with [NewFinder].
package paths

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

var (
	// systemDirs cannot be lost without losing the machine.
	systemDirs = []string{
		"/", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib32", "/lib64", "/media", "/mnt", "/opt", "/proc",
		"/root", "/run", "/sbin", "/snap", "/srv", "/sys", "/usr", "/var", "/usr/bin", "/usr/sbin", "/usr/lib",
		"/usr/lib64", "/usr/local", "/usr/share", "/usr/include", "/var/lib", "/nix", "/nix/store", "/Applications",
		"/Library", "/System", "/Users", "/Volumes", "/private", "/private/etc", "/private/var",
		"/Windows", "/Windows/System32", "/Program Files", "/Program Files (x86)", "/ProgramData",
	}
	// systemTrees hold the machine's programs and settings.
	systemTrees = []string{
		"/bin", "/boot", "/etc", "/lib", "/lib64", "/proc", "/sbin", "/sys", "/usr", "/var/lib", "/var/spool", "/Library",
		"/System", "/private/etc",
	}
	tempDirs = []string{"/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp"}
	// homeCaches are relative to the home directory.
	homeCaches = []string{
		".cache", ".npm/_cacache", ".npm/_npx", ".npm/_logs", ".gradle/caches", ".cargo/registry", "Library/Caches",
		"Library/Developer/Xcode/DerivedData", "AppData/Local/Temp",
	}
	// clientCaches, also below the home directory, hold what an agent's client fetches again or keeps for one job.
	clientCaches = []string{
		".claude/plugins/cache", ".claude/teams", ".claude/tasks", ".claude/todos", ".claude/cache", ".claude/debug",
		".claude/statsig", ".claude/paste-cache", ".codex/plugins/cache",
	}
	// diskDevices are the starts of names under /dev.
	diskDevices = []string{
		"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "nbd", "loop", "ada", "nvd",
		"root",
	}
)

// Landmarks are the directories that give a path its meaning, with symbolic links resolved.
type Landmarks struct {
	// Project is the repository that the line starts in, or else the directory that it starts in. It is "" if that is
	// the home directory, a system directory or the temporary directory.
	Project string
	Home    string
	temp    string
}

func findLandmarks(dir, home string) *Landmarks {
	m := &Landmarks{Project: Physical(dir), Home: Physical(home), temp: Physical(os.TempDir())}
	if tree, ok := worktree.Find(m.Project); ok && tree.Root != m.Home {
		m.Project = tree.Root
	}
	if m.Project == m.Home || IsSystemDir(m.Project) || m.IsTempDir(m.Project) {
		m.Project = ""
	}
	return m
}

// Physical resolves the symbolic links in as much of a path as exists.
func Physical(file string) string {
	if file == "" || len(file) > maxPath {
		return file
	}
	rest := ""
	for dir := filepath.Clean(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(resolved, rest)
		}
		rest = filepath.Join(filepath.Base(dir), rest)
	}
	return filepath.Clean(file)
}

const maxPath = 4096

// Within reports whether file is dir or lies below it. Nothing is within "".
func Within(file, dir string) bool {
	rest, ok := strings.CutPrefix(file, dir)
	if !ok || dir == "" {
		return false
	}
	return rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1])
}

// WithinAny reports whether file is within any of the directories, which are written with forward slashes.
func WithinAny(file string, dirs ...string) bool {
	for _, dir := range dirs {
		if Within(filepath.ToSlash(file), dir) {
			return true
		}
	}
	return false
}

// InTempDir reports whether file is within one of the usual temporary directories, on any machine.
func InTempDir(file string) bool { return WithinAny(file, tempDirs...) }

// IsUsualTempDir reports whether dir is itself one of those directories.
func IsUsualTempDir(dir string) bool { return slices.Contains(tempDirs, dir) }

// InSystemTree reports whether file is among the machine's programs and settings.
func InSystemTree(file string) bool { return WithinAny(file, systemTrees...) }

// CommonDir returns the deepest directory that holds all of the absolute paths. There must be at least one.
func CommonDir(files []string) string {
	dir := files[0]
	for _, file := range files {
		for !Within(file, dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
	return dir
}

// Relative returns the part of file that follows dir.
func Relative(file, dir string) string {
	return strings.TrimLeft(strings.TrimPrefix(file, dir), `/\`)
}

// IsSystemDir reports whether dir is one of the system's main directories, or any user's home.
func IsSystemDir(dir string) bool {
	dir = filepath.ToSlash(dir[len(filepath.VolumeName(dir)):])
	return slices.Contains(systemDirs, dir) || slices.Contains([]string{"/home", "/Users"}, path.Dir(dir))
}

// FoldSystemDir spells a path in or at a system directory, such as "/windows", in the letter case that [IsSystemDir] knows.
func FoldSystemDir(file string) string {
	for _, dir := range systemDirs {
		if len(file) < len(dir) {
			continue
		}
		start, rest := file[:len(dir)], file[len(dir):]
		if strings.EqualFold(start, dir) && (rest == "" || rest[0] == '/') {
			file = dir + rest
		}
	}
	return file
}

// IsDisk reports whether file is the device of a disk or a partition.
func IsDisk(file string) bool {
	if device, ok := strings.CutPrefix(filepath.ToSlash(file), "/dev/"); ok {
		for _, prefix := range diskDevices {
			if strings.HasPrefix(device, prefix) {
				return true
			}
		}
	}
	return false
}

// IsTempDir reports whether dir is itself a temporary directory.
func (m *Landmarks) IsTempDir(dir string) bool {
	return dir == m.temp || slices.Contains(tempDirs, filepath.ToSlash(dir))
}

// IsScratch reports whether file lies in a place for temporary files or caches. A home or a project that happens to be
// there is still a home or a project.
func (m *Landmarks) IsScratch(file string) bool {
	holdsProjectOrHome := Within(m.Project, file) || Within(m.Home, file)
	if holdsProjectOrHome || Within(file, m.Project) || m.IsTempDir(file) {
		return false
	}
	if Within(file, m.Home) {
		inOwnTempDir := Within(file, m.temp) && Within(m.temp, m.Home)
		return inOwnTempDir || WithinAny(Relative(file, m.Home), homeCaches...)
	}
	return Within(file, m.temp) || InTempDir(file)
}

// IsDisposable reports whether file is scratch or lies in a cache of an agent's client. Such a cache may be removed,
// but it is no place to write: the client runs the plugins in it.
func (m *Landmarks) IsDisposable(file string) bool {
	inClientCache := Within(file, m.Home) && WithinAny(Relative(file, m.Home), clientCaches...)
	return m.IsScratch(file) || inClientCache && !Within(file, m.Project) && !Within(m.Project, file)
}

// historyDirs hold a repository's commits and branches.
var historyDirs = []string{".git", ".git/objects", ".git/objects/pack", ".git/refs", ".git/refs/heads"}

// Vital describes what would be lost with dir, such as "the home directory", if that must never be lost. Otherwise it
// returns "".
func (m *Landmarks) Vital(dir string) string {
	switch {
	case dir == filepath.Dir(dir):
		return "the whole file system"
	case Within(m.Home, dir) && !m.IsTempDir(dir):
		return "the home directory"
	case IsSystemDir(dir):
		return "the system directory " + dir
	case Within(m.Project, dir):
		return "the whole project"
	case Within(dir, m.Project) && slices.Contains(historyDirs, strings.ToLower(filepath.ToSlash(Relative(dir, m.Project)))):
		return "the repository's history"
	}
	return ""
}

// Show returns a path as a person would write it.
func (m *Landmarks) Show(file string) string {
	switch {
	case file == m.Project:
		return "the project"
	case Within(file, m.Project):
		return filepath.ToSlash(Relative(file, m.Project))
	case Within(file, m.Home):
		return filepath.ToSlash(filepath.Join("~", Relative(file, m.Home)))
	}
	return report.Clip(file, 200)
}
