package oldhome

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"time"
)

//go:embed testdata
var testdata embed.FS

// homeMark stands for the home's path in a saved file.
const homeMark = "@HOME@"

// A Recording is what is saved of one release.
type Recording struct {
	// Before has the user's own files, as they were before ds-setup ran.
	Before Files
	// Home has the whole home after the release was set up and used, apart from the binaries and the redaction key.
	Home Files
	// Answers has what the release printed for some commands.
	Answers Files
}

func (r *Recording) folders() map[string]*Files {
	return map[string]*Files{"before": &r.Before, "home": &r.Home, "answers": &r.Answers}
}

// Releases returns the commit of every release that has a recording.
func Releases() []string {
	entries, _ := testdata.ReadDir("testdata")
	var releases []string
	for _, entry := range entries {
		releases = append(releases, entry.Name())
	}
	return releases
}

// Save writes a recording that was made in a home into a new folder.
func (r *Recording) Save(h Home, folder string) error {
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	for name, files := range r.folders() {
		for path, content := range *files {
			if strings.Contains(content, "\x00") && strings.Contains(content, h.Dir) {
				return fmt.Errorf("%s names the home and is not text, so it cannot be moved", path)
			}
		}
		if err := files.moved(h.Dir, homeMark).renamed(savedName).Write(folder + "/" + name); err != nil {
			return err
		}
	}
	return nil
}

// Load returns a release's recording, as if the release had been in use in the given home until yesterday.
func Load(release string, h Home) (Recording, error) {
	var r Recording
	for name, files := range r.folders() {
		folder, err := fs.Sub(testdata, "testdata/"+release+"/"+name)
		if err != nil {
			return r, err
		}
		saved, err := ReadFiles(folder)
		if err != nil {
			return r, err
		}
		*files = saved.renamed(realName).moved(homeMark, h.Dir)
	}
	r.redate(time.Now().UTC())
	r.Home[KeyFile] = Key()
	return r, nil
}

var date = regexp.MustCompile(`\d{4}-\d\d-\d\d`)

// redate moves what the binaries would otherwise ignore for its age.
func (r *Recording) redate(now time.Time) {
	yesterday := now.AddDate(0, 0, -1)
	home := Files{}
	for path, content := range r.Home {
		switch {
		case strings.HasPrefix(path, ".downshift/events-"):
			home[".downshift/events-"+yesterday.Format("2006-01")+".jsonl"] += date.ReplaceAllString(content, yesterday.Format(time.DateOnly))
		case strings.HasPrefix(path, ".downshift/judge/"):
			// ds-guard reads only the current day's folder, and a test may run past midnight.
			home[date.ReplaceAllString(path, now.Format(time.DateOnly))] = content
			home[date.ReplaceAllString(path, now.AddDate(0, 0, 1).Format(time.DateOnly))] = content
		default:
			home[path] = content
		}
	}
	r.Home = home
	r.Answers[StatsAnswer] = date.ReplaceAllString(r.Answers[StatsAnswer], yesterday.Format(time.DateOnly))
}

// savedName spells out the dot of a hidden name, so that no agent that works in this repository loads the saved hooks
// and mods. It also takes the user's id out of the name of the vaults' folder.
func savedName(path string) string {
	path = strings.Replace(path, vaults(), "run/downshift-UID/", 1)
	return strings.ReplaceAll("/"+path, "/.", "/dot-")[1:]
}

// realName is the reverse of savedName.
func realName(path string) string {
	path = strings.Replace(path, "run/downshift-UID/", vaults(), 1)
	return strings.ReplaceAll("/"+path, "/dot-", "/.")[1:]
}

func vaults() string { return fmt.Sprintf("run/downshift-%d/", os.Getuid()) }
