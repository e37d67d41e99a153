package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stash/internal/present"
	"downshift/cmd/ds-stash/internal/store"
	"downshift/cmd/ds-stash/internal/summary"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
)

const (
	inputLimit = 64 << 20
	// writeTime is how long put and purge may wait and work. It is generous, because they have no hook's deadline to meet.
	writeTime = 30 * time.Second
)

// Put returns the command that stores stdin.
func Put() *cli.Command {
	return &cli.Command{
		Name:        "put",
		Usage:       "store stdin, and print its summary and handle",
		Description: "It does not redact. To hide secrets, pipe the text through \"ds-redact filter\" first.",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "source", Usage: "name the `COMMAND` that the text came from"}},
		Action:      put,
	}
}

func put(c *cli.Context) error {
	if c.Args().Present() || console.IsTerminal(os.Stdin) {
		return console.Usage(c, "put reads stdin, as in: ds-stash put < FILE")
	}
	settings, err := config.LoadStash()
	if err != nil {
		return err
	}
	data, err := readInput(os.Stdin)
	if err != nil {
		return err
	}
	s, err := store.Open()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.Context, writeTime)
	defer cancel()
	limits := store.LimitsOf(settings)
	e, err := s.Put(ctx, store.Origin{Project: store.ProjectOf("."), Source: c.String("source")}, data, limits)
	if err == nil {
		_ = s.Prune(ctx, limits) // if no hook is set up, nothing else would remove old entries
	}
	_ = s.Close()
	if err != nil {
		return err
	}
	return write(c, present.Summary(e, summary.Of(data, present.Budget), program()))
}

func readInput(f *os.File) ([]byte, error) {
	var data bytes.Buffer
	if info, err := f.Stat(); err == nil {
		data.Grow(int(min(info.Size(), inputLimit)) + bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(f, inputLimit+1)); err != nil {
		return nil, fmt.Errorf("reading stdin: %w", err)
	}
	if data.Len() > inputLimit {
		return nil, errors.New("stdin is over 64 MiB, so nothing was stored; filter it, or split it with head or split")
	}
	return data.Bytes(), nil
}
