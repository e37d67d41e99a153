// Package command holds what ds-stash's commands do, one file for each.
//
// Agents may run search, get and list without asking. None of these may get a flag that writes a file or runs
// anything.
package command

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stash/internal/store"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/shell"
)

// program returns the word by which an agent should run ds-stash again. It is the one that started this process,
// because the agent's allow rules name that.
func program() string { return shell.Quote(filepath.ToSlash(os.Args[0])) }

func pageFlag() cli.Flag {
	return &cli.IntFlag{Name: "page", Value: 1, Usage: "show page `N` of a long answer"}
}

func pageOf(c *cli.Context) (int, error) {
	if c.Int("page") < 1 {
		return 0, console.Usage(c, "pages start at 1")
	}
	return c.Int("page"), nil
}

// load returns an entry and its text. It closes the store first, because a pager may keep the caller waiting for long.
func load(handle string) (store.Entry, []byte, error) {
	s, err := store.OpenReadOnly()
	if errors.Is(err, store.ErrEmpty) {
		err = store.UnknownError{Handle: handle}
	}
	if err != nil {
		return store.Entry{}, nil, err
	}
	e, data, err := s.Get(handle)
	_ = s.Close()
	if err == nil {
		store.TryTouch(handle)
	}
	return e, data, err
}

func write(c *cli.Context, text string) error {
	_, err := io.WriteString(c.App.Writer, text)
	return err
}
