// Command recordhome sets up a throwaway home with a release's binaries, uses every tool in it, and saves it.
//
//	go run ./scripts/released/recordhome BINARIES scripts/released/oldhome/testdata/COMMIT
package main

import (
	"log"
	"os"
	"path/filepath"

	"downshift/scripts/released/oldhome"
)

const configFile = ".downshift/config.json"

func main() {
	log.SetFlags(log.Lshortfile)
	if len(os.Args) != 3 {
		log.Fatal("usage: recordhome FOLDER-OF-BINARIES NEW-FOLDER")
	}
	h := oldhome.Home{Dir: must(filepath.EvalSymlinks(must(os.MkdirTemp("", "home"))))}
	check(h.Install(os.Args[1]))
	check(os.Mkdir(h.Path("run"), 0o700))

	var r oldhome.Recording
	r.Before = setUp(h)
	r.Answers = use(h)
	r.Home = must(oldhome.ReadFiles(os.DirFS(h.Dir), "bin"))
	delete(r.Home, oldhome.KeyFile)
	delete(r.Home, ".downshift/stash/stash.db-shm") // SQLite makes this index again, in the byte order of the machine
	check(r.Save(h, os.Args[2]))
	check(os.RemoveAll(h.Dir))
}

// setUp runs ds-setup three times, so that the journal has backups of our own files too. It returns the user's files.
func setUp(h oldhome.Home) oldhome.Files {
	const clients = " --harness claude-code,codex,opencode,gemini-cli,cursor,kirocrew,grok"
	own := userFiles(h)
	check(own.Write(h.Dir))
	check(oldhome.Files{configFile: config, oldhome.KeyFile: oldhome.Key()}.Write(h.Dir))
	must(h.Output("ds-setup"+clients, ""))
	must(h.Output("ds-setup --with redact,stash,guard"+clients, ""))
	must(h.Output("cd ../second && ds-setup --scope project --harness cursor --with guard --without route", ""))

	const codexConfig = ".codex/config.toml"
	own[codexConfig] += codexTrust(h, must(h.Hooks()))
	check(oldhome.Files{codexConfig: own[codexConfig]}.Write(h.Dir))
	return own
}

// use fills the log, the stash, ds-guard's state and a vault. It returns what the release says of them.
func use(h oldhome.Home) oldhome.Files {
	claude := func(line, event, fields, dir string) {
		call := oldhome.Call{Client: "claude-code", Event: event, Fields: fields}
		must(h.Output(line, call.Payload(h, oldhome.OpenSession, dir)))
	}

	// The judge is asked first, while its one call a day is still free.
	check(oldhome.Files{"bin/my-judge": "#!/bin/sh\ncat >/dev/null\necho SAFE\n"}.Write(h.Dir))
	claude("ds-guard hook", "PreToolUse", oldhome.Command("Bash", "npm publish"), oldhome.Elsewhere)
	check(h.Play("recorded-session"))

	// ds-route logs a fault when it cannot read the settings.
	check(oldhome.Files{configFile: "{ not JSON"}.Write(h.Dir))
	claude("ds-route hook", "PreToolUse", oldhome.Spawn("List the files."), h.Path("project"))
	check(oldhome.Files{configFile: config}.Write(h.Dir))

	// The stash now has the home's path, which no test could rewrite in a database. The other two hold tool results and secrets.
	must(h.Output("ds-stash purge", ""))
	check(os.RemoveAll(h.Path(".gemini/tmp")))
	check(os.RemoveAll(h.Path("run")))
	check(os.Mkdir(h.Path("run"), 0o700))

	const chain = "ds-redact hook --then ds-compact --then ds-stash"
	claude(chain, "PostToolUse", oldhome.BashResult("cat app.log", oldhome.BigLog()), oldhome.Elsewhere)
	claude(chain, "PostToolUse", oldhome.BashResult("cat AUTHORS", oldhome.Address), h.Path("project"))

	answers := oldhome.Files{}
	answers[oldhome.FilterAnswer] = must(h.Output("ds-redact filter", oldhome.PrivateText()))
	answers[oldhome.StashAnswer] = must(h.Output(oldhome.StashListLine, ""))
	answers[oldhome.StatsAnswer] = must(h.Output(oldhome.StatsLine, ""))
	return answers
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
