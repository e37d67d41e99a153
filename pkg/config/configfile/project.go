package configfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"downshift/pkg/smallfile"
)

// Paused reports whether the user has turned a tool off for one session, with DOWNSHIFT_OFF=SESSION:tool,tool.
// A repository can set variables, but cannot know the session's id.
func Paused(tool, session string) bool {
	names, ok := strings.CutPrefix(os.Getenv("DOWNSHIFT_OFF"), session+":")
	return ok && session != "" && slices.Contains(strings.Split(names, ","), tool)
}

// In returns config.json with the user's choices for the project of dir laid over it. An empty dir is in no project.
func (f *File) In(dir string) File {
	merged := *f
	_ = f.Decode(Setting{Key: "projects", Take: func(projects Node) error {
		for _, folder := range slices.Backward(ProjectFolders(dir)) {
			_ = projects.Members(func(path string, choices Node) error {
				if filepath.Clean(path) == folder {
					merged.root = overlay(merged.root, choices.Value)
				}
				return nil
			})
		}
		return nil
	}})
	return merged
}

// overlay merges two objects key by key. Any other value replaces the one under it.
func overlay(under, over hujson.Value) hujson.Value {
	base, baseIsObject := under.Value.(*hujson.Object)
	top, topIsObject := over.Value.(*hujson.Object)
	if !baseIsObject || !topIsObject {
		return over
	}
	members := slices.Clone(base.Members)
	for _, m := range top.Members {
		same := func(b hujson.ObjectMember) bool { return FoldKey(b.Name.String()) == FoldKey(m.Name.String()) }
		if i := slices.IndexFunc(members, same); i >= 0 {
			m.Value = overlay(members[i].Value, m.Value)
			members = slices.Delete(members, i, i+1)
		}
		members = append(members, m)
	}
	return hujson.Value{Value: &hujson.Object{Members: members}}
}

// ProjectFolders returns the real path of dir and each folder above it, as far as the root of its git repository.
// A linked worktree ends with the repository that it belongs to.
func ProjectFolders(dir string) (folders []string) {
	absolute, _ := filepath.Abs(dir)
	folder, err := filepath.EvalSymlinks(absolute)
	for dir != "" && err == nil && !slices.Contains(folders, folder) {
		folders = append(folders, folder)
		git := filepath.Join(folder, ".git")
		if info, err := os.Stat(git); err == nil && info.IsDir() {
			break
		}
		// Anyone can write a .git file, so it counts only if the repository points back at it.
		if entry := linkIn(git); entry != "" && linkIn(filepath.Join(entry, "gitdir")) == git {
			return append(folders, strings.TrimSuffix(filepath.Dir(filepath.Dir(entry)), string(filepath.Separator)+".git"))
		}
		folder = filepath.Dir(folder)
	}
	return folders
}

// linkIn returns the path in one of the two files by which git ties a worktree to its repository, or "".
func linkIn(file string) string {
	text, _ := smallfile.Read(file, 4096)
	path := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
	if path != "" && !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return filepath.FromSlash(path)
}
