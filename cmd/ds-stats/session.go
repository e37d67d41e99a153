package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/render"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/cmd/ds-stats/internal/tally"
	"downshift/pkg/catalog"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config/configfile"
	"downshift/pkg/eventlog"
)

const (
	// A client writes a status line's input at once. The limits are for a pipe that stays open, or never ends.
	statusWait  = time.Second
	statusLimit = 1 << 20
)

func sessionCommand() *cli.Command {
	return &cli.Command{
		Name:        "session",
		Usage:       "show one session's decisions and savings",
		ArgsUsage:   "ID",
		Description: "ID is the client's own id of the session. In Claude Code, /status shows it.",
		Action:      runSession,
	}
}

func runSession(c *cli.Context) error {
	if c.NArg() != 1 || c.Args().First() == "" {
		return console.Usage(c, "give the id of one session")
	}
	r, moves, err := readSession(c.Args().First(), time.Time{}, prices())
	if err != nil {
		return fmt.Errorf("cannot read the log: %w; run ds-doctor", err)
	}
	_, err = fmt.Println(strings.Join(render.Session(r, moves), "\n"))
	return err
}

func statusLineCommand() *cli.Command {
	return &cli.Command{
		Name:  "statusline",
		Usage: "print one short line for Claude Code's status line",
		Description: "It reads the session's id from the JSON that the client gives it on stdin. To turn it on, add to settings.json:\n" +
			`"statusLine": {"type": "command", "command": "ds-stats statusline"}`,
		Action: func(*cli.Context) error {
			fmt.Println(statusLine())
			return nil
		},
	}
}

// statusLine has no error to return, because the line is all that the client shows.
func statusLine() string {
	id := sessionOnStdin()
	if id == "" {
		return "downshift: no session"
	}
	// Reading only this month and the last keeps the time the same however long the log is.
	now := time.Now().UTC()
	lastMonth := now.AddDate(0, 0, -now.Day())
	overrides, _ := loadPrices()
	r, moves, err := readSession(id, lastMonth, overrides)
	if err != nil {
		return "downshift: cannot read the log, run ds-doctor"
	}
	return render.StatusLine(r, moves)
}

// sessionOnStdin returns the session's id in a status line's input, or "".
func sessionOnStdin() string {
	if console.IsTerminal(os.Stdin) {
		return ""
	}
	found := make(chan string, 1)
	go func() {
		var input struct {
			Session string `json:"session_id"`
		}
		_ = json.NewDecoder(io.LimitReader(os.Stdin, statusLimit)).Decode(&input) // Other input names no session.
		found <- input.Session
	}()
	select {
	case id := <-found:
		return id
	case <-time.After(statusWait):
		return ""
	}
}

func readSession(id string, since time.Time, prices catalog.Catalog) (*report.Report, []report.Move, error) {
	dir, err := configfile.StateDir()
	if err != nil {
		return nil, nil, err
	}
	records, err := eventlog.ReadSession(dir, id, since)
	if err != nil {
		return nil, nil, err
	}
	sums, moves := tally.Session(records, time.Now(), prices)
	// One session is no ground for the measured saving, whose interval also takes long to work out.
	sums.Groups = export.Groups{}
	return report.Of(sums), moves, nil
}
