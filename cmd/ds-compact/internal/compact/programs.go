package compact

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"downshift/cmd/ds-compact/internal/recognise"
	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
)

// ProgramsFlag is the argument with which Claude Code's mod asks for [PrintPrograms].
const ProgramsFlag = "--programs"

// programList tells the mod which lines are worth a process: those that have one of the names.
type programList struct {
	Names []string `json:"names"`
	// The list holds while the file at Config keeps this time and size. Both are 0 for a file that is missing.
	Config  string `json:"config"`
	MtimeMs int64  `json:"mtimeMs"`
	Size    int64  `json:"size"`
}

// PrintPrograms prints, as JSON, the names of the programs whose output may be shortened. They include the user's own.
func PrintPrograms(w io.Writer) error {
	dir, err := configfile.StateDir()
	if err != nil {
		return err
	}
	list := programList{Config: filepath.Join(dir, "config.json")}
	// The file's time is taken before it is read, so that a change in between makes the mod ask again.
	if info, err := os.Stat(list.Config); err == nil {
		list.MtimeMs = info.ModTime().UnixMilli()
		list.Size = info.Size()
	}
	list.Names = recognise.Custom(config.CompactCommands()).Names()
	return json.NewEncoder(w).Encode(list)
}
