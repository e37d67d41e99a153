package assess

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/worktree"
)

var (
	// systemDirs cannot be lost without losing the machine.
	systemDirs = []string{
		"/", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib32", "/lib64", "/media", "/mnt", "/opt", "/proc",
		"/root", "/run", "/sbin", "/snap", "/srv", "/sys", "/usr", "/var", "/usr/bin", "/usr/sbin", "/usr/lib",
		"/usr/lib64", "/usr/local", "/usr/share", "/usr/include", "/var/lib", "/nix", "/nix/store", "/Applications",
		"/Library", "/System", "/Users", "/Volumes", "/private", "/private/etc", "/private/var",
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
		"Library/Developer/Xcode/DerivedData",
	}
	diskDevices = []string{
		"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "nbd", "loop", "ada", "nvd",
		"root",
	}
)

// landmarks are the directories that give a path its meaning, with symbolic links resolved.
type landmarks struct {
	// project is the repository that the line starts in, or else the directory; "" if that is home or the system's.
	project, home, temp string
}

func (a *assessor) marks() *landmarks {
	if a.landmarks == nil {
		m := &landmarks{project: physical(a.setting.Dir), home: physical(a.setting.Home), temp: physical(os.TempDir())}
		if tree, ok := worktree.Find(m.project); ok && tree.Root != m.home {
			m.project = tree.Root
		}
		if m.project == m.home || isSystemDir(m.project) || m.isTempDir(m.project) {
			m.project = ""
		}
		a.landmarks = m
	}
	return a.landmarks
}

// physical resolves the symbolic links in as much of a path as exists.
func physical(file string) string {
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

// within reports whether file is dir or lies below it.
func within(file, dir string) bool {
	rest, ok := strings.CutPrefix(file, dir)
	return ok && dir != "" && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}

func withinAny(file string, dirs ...string) bool {
	for _, dir := range dirs {
		if within(filepath.ToSlash(file), dir) {
			return true
		}
	}
	return false
}

func relative(file, dir string) string {
	return strings.TrimLeft(strings.TrimPrefix(file, dir), `/\`)
}

func isSystemDir(dir string) bool {
	dir = filepath.ToSlash(dir[len(filepath.VolumeName(dir)):])
	return slices.Contains(systemDirs, dir) || slices.Contains([]string{"/home", "/Users"}, path.Dir(dir))
}

func isDisk(file string) bool {
	if device, ok := strings.CutPrefix(filepath.ToSlash(file), "/dev/"); ok {
		for _, prefix := range diskDevices {
			if strings.HasPrefix(device, prefix) {
				return true
			}
		}
	}
	return false
}

func (m *landmarks) isTempDir(dir string) bool {
	return dir == m.temp || slices.Contains(tempDirs, filepath.ToSlash(dir))
}

// scratch reports whether file lies in a place for temporary files. A home or a project that happens to be there
// is none the less a home or a project.
func (m *landmarks) scratch(file string) bool {
	if within(file, m.project) || within(m.project, file) || within(m.home, file) || m.isTempDir(file) {
		return false
	}
	if within(file, m.home) {
		return within(file, m.temp) && within(m.temp, m.home) || withinAny(relative(file, m.home), homeCaches...)
	}
	return within(file, m.temp) || withinAny(file, tempDirs...)
}

// vital names what would be gone with dir, if that must never happen.
func (m *landmarks) vital(dir string) string {
	switch {
	case dir == filepath.Dir(dir):
		return "the whole file system"
	case within(m.home, dir) && !m.isTempDir(dir):
		return "the home directory"
	case isSystemDir(dir):
		return "the system directory " + dir
	case within(m.project, dir):
		return "the whole project"
	case within(dir, m.project) && slices.Contains([]string{".git", ".git/objects", ".git/objects/pack", ".git/refs", ".git/refs/heads"}, filepath.ToSlash(relative(dir, m.project))):
		return "the repository's history"
	}
	return ""
}

// show returns a path as a person would write it.
func (m *landmarks) show(file string) string {
	switch {
	case file == m.project:
		return "the project"
	case within(file, m.project):
		return filepath.ToSlash(relative(file, m.project))
	case within(file, m.home):
		return filepath.ToSlash(filepath.Join("~", relative(file, m.home)))
	}
	return clip(file, 200)
}
