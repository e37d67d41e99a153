package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/harness/internal/tomlfile"
	"downshift/pkg/smallfile"
)

// FileLimit is the size of the largest file of the client's that we read.
const FileLimit = 8 << 20

// Dir returns the directory of the user's Codex settings, or "" when there is no home.
func Dir() string {
	return cmp.Or(os.Getenv("CODEX_HOME"), paths.UnderHome(".codex"))
}

// SystemDir is where an organisation puts its settings, by the vendor's documentation.
func SystemDir() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.Getenv("ProgramData"), "OpenAI", "Codex")
	}
	return "/etc/codex"
}

// Folders lists the system's folder, the user's, and that of every project in which one of dirs may lie.
// Whether a project is trusted is not looked at, so a setting there may only make us hold back.
func Folders(dirs ...string) []string {
	folders := []string{SystemDir(), filepath.Clean(Dir())}
	for _, dir := range dirs {
		for last := ""; filepath.IsAbs(dir) && dir != last; dir, last = filepath.Dir(dir), dir {
			if folder := filepath.Join(dir, ".codex"); !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// Layer is one settings file.
type Layer struct {
	tomlfile.Table
	dir string
	// certain is unset for a profile or a project's file, which a session may not have loaded.
	certain bool
}

// pathAt returns a setting that names a file.
func (l Layer) pathAt(keys ...string) string {
	if path := l.Text(keys...); path != "" {
		return paths.FromDir(l.dir, path)
	}
	return ""
}

// Settings are the files that may apply to a session. Settings from the command line cannot be seen.
type Settings struct {
	folders []string
	Layers  []Layer
	// unreadable is the first file that is there but cannot be read.
	unreadable string
}

// ReadSettings reads the settings of a session that may be in any of the directories.
func ReadSettings(dirs ...string) Settings {
	s := Settings{folders: Folders(dirs...)}
	read := func(dir, name string, certain bool) {
		path := filepath.Join(dir, name)
		if doc, err := tomlfile.Read(path, FileLimit); err == nil {
			s.Layers = append(s.Layers, Layer{doc, dir, certain})
		} else if !smallfile.Missing(err) {
			s.unreadable = cmp.Or(s.unreadable, path)
		}
	}
	for i, folder := range s.folders {
		read(folder, "config.toml", i < 2) // the first two are the system's and the user's
	}
	profiles, _ := os.ReadDir(Dir())
	for _, entry := range profiles {
		if strings.HasSuffix(entry.Name(), ".config.toml") {
			read(Dir(), entry.Name(), false)
		}
	}
	read(SystemDir(), "managed_config.toml", true)
	return s
}

// text returns a setting from the last layer that has it.
func (s Settings) text(keys ...string) (text string) {
	for _, l := range s.Layers {
		text = cmp.Or(l.Text(keys...), text)
	}
	return text
}

// UserSettings returns the user's own config.toml. It is false when that file is there but cannot be read.
func UserSettings() (settings tomlfile.Table, ok bool) {
	settings, err := tomlfile.Read(filepath.Join(Dir(), "config.toml"), FileLimit)
	return settings, err == nil || smallfile.Missing(err)
}
