package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stats/internal/advice"
	"downshift/cmd/ds-stats/internal/bill"
	"downshift/cmd/ds-stats/internal/billview"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/transcript/content"
	"downshift/pkg/history"
	"downshift/pkg/history/carry"
	"downshift/pkg/history/replay"
	"downshift/pkg/shell"
)

func billCommand() *cli.Command {
	return &cli.Command{
		Name:      "bill",
		Usage:     "show what your sessions cost, why, and what would have cut it",
		ArgsUsage: "[DIR]",
		Description: "It reads Claude Code's transcripts, or those in DIR, and needs no setup. It uses no network and writes no file.\n" +
			"DIR may also be one transcript. For its advice it runs the replay of each of our tools that is installed.\n" +
			"In text, --by takes the place of the causes and the advice.",
		Flags: append(replay.Flags(),
			&cli.StringFlag{Name: "by", Usage: "list the cost by `KIND`: " + strings.Join(bill.Groupings(), ", ")},
			&cli.StringFlag{Name: "format", Usage: "print in the format `NAME`: " + strings.Join(billview.Names(), ", "), Value: "text"},
			&cli.BoolFlag{Name: "no-advice", Usage: "skip the advice, and start no other program", DisableDefaultText: true},
		),
		Action: runBill,
	}
}

func runBill(c *cli.Context) error {
	format, by := billview.Named(c.String("format")), strings.ToLower(c.String("by"))
	switch {
	case c.IsSet("format") && c.Bool("json"):
		return console.Usage(c, "give only one of --format and --json")
	case format == nil:
		return console.Usage(c, "unknown format %q: use %s, or --json", c.String("format"), strings.Join(billview.Names(), ", "))
	case c.IsSet("by") && !slices.Contains(bill.Groupings(), by):
		return console.Usage(c, "--by takes one of %s, not %q", strings.Join(bill.Groupings(), ", "), c.String("by"))
	}
	q, err := replay.QueryOf(c, prices())
	if err != nil {
		return err
	}
	showsOnlyRows := by != "" && !c.Bool("json") && strings.EqualFold(c.String("format"), "text")
	var tools *advice.Running
	if !c.Bool("no-advice") && !showsOnlyRows {
		tools = advice.Start(replayArgs(c))
		defer tools.Wait(0) // none may outlive an error
	}
	report, err := readBill(q, by, tools)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return console.PrintJSON(os.Stdout, report)
	}
	out := bufio.NewWriter(os.Stdout)
	return cmp.Or(format(out, report, console.StyleOf(os.Stdout)), out.Flush())
}

// replayArgs returns the arguments with which a tool's replay reads the same history at the same prices.
func replayArgs(c *cli.Context) (args []string) {
	for _, flag := range replay.Flags() {
		if name := flag.Names()[0]; name != "json" && c.IsSet(name) {
			args = append(args, fmt.Sprintf("--%s=%v", name, c.Value(name)))
		}
	}
	if c.Args().Present() {
		args = append(args, "--", c.Args().First())
	}
	return args
}

// readBill reads the history. It gives advice unless tools is nil.
func readBill(q replay.Query, by string, tools *advice.Running) (*billview.Report, error) {
	// Little stays in memory from one session to the next, so the collector would otherwise run all the time.
	debug.SetGCPercent(200)
	started := time.Now()
	source := content.Source(claude.Dir(), nil)
	b, settings := bill.New(q.Prices, by, agentKind), advice.NewSettings(q.Prices)
	summary, err := replay.Read(source, q, func(s *history.Session) {
		steps := carry.Steps(s.Main, q.Prices)
		b.Add(s, steps)
		if tools != nil {
			settings.Add(steps)
		}
	})
	if err != nil {
		return nil, err
	}
	b.Close(summary)
	report := &billview.Report{Bill: b, Plan: advice.Plan{Advice: []advice.Advice{}, NotReplayed: []advice.Failure{}}}
	if b.Sessions == 0 {
		report.Empty = whyEmpty(source, q)
	} else if tools != nil && b.CostUSD > 0 {
		// The tools read the same files, so their time limit grows with the time that this reading took.
		replays := tools.Wait(30*time.Second + 10*time.Since(started))
		report.Plan = advice.Rank(b, settings, replays, advice.ReadConfigured())
		report.Advised = true
	}
	return report, nil
}

func agentKind(spawn history.Spawn) string {
	e, err := claude.Client{}.Decode(spawn.Payload)
	if err != nil {
		return ""
	}
	return e.Spawn.Agent
}

// whyEmpty says why a query found no request, and what to try.
func whyEmpty(source history.Source, q replay.Query) string {
	dir := cmp.Or(q.Dir, source.Dir())
	name := shell.Quote(console.Plain(dir))
	var sessions []string
	if target, err := filepath.EvalSymlinks(dir); err == nil && dir != "" {
		sessions, _ = source.Find(target, time.Time{})
	}
	switch {
	case len(sessions) == 0:
		return fmt.Sprintf("There are no Claude Code transcripts in %s.\nIf yours are elsewhere, name their folder: ds-stats bill DIR", name)
	case q.Since.IsZero() && q.Until.IsZero():
		return fmt.Sprintf("No transcript in %s has a request to a model.", name)
	}
	return fmt.Sprintf("No request is in this period, but there are transcripts from other days.\nTo see all: ds-stats bill %s", name)
}
