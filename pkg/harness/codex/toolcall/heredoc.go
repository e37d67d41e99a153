package toolcall

import (
	"strings"

	"downshift/pkg/harness/internal/patch"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
)

// shellPatch reads a line that is nothing but "[cd DIR &&] apply_patch <<'END'" and a patch, which the client
// applies itself. For any other line it returns nil.
func shellPatch(command, dir string) []hook.FileChange {
	first, rest, _ := strings.Cut(strings.TrimSpace(command), "\n")
	start, delimiter, _ := strings.Cut(first, "<<")
	words := strings.Fields(start)
	if len(words) == 4 && words[0] == "cd" && words[2] == "&&" && !strings.ContainsAny(words[1], "$`'\"\\;&|()<>~*?") {
		dir = paths.InDir(dir, words[1])
		words = words[3:]
	}
	if len(words) != 1 || words[0] != "apply_patch" && words[0] != "applypatch" {
		return nil
	}
	delimiter = strings.TrimSpace(delimiter)
	end := strings.Trim(delimiter, `'"`)
	quoted := delimiter == "'"+end+"'" || delimiter == `"`+end+`"`
	body, after, _ := strings.Cut("\n"+rest+"\n", "\n"+end+"\n")
	plainEnd := end != "" && strings.Trim(strings.ToUpper(end), "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
	// Unless the delimiter is quoted, the shell would expand variables and run commands in the body.
	literalBody := quoted || delimiter == end && !strings.ContainsAny(body, "$`\\")
	if after != "" || !plainEnd || !literalBody {
		return nil
	}
	return patch.Read(body, dir)
}
