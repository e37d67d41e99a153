package command

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stash/internal/store"
)

// Purge returns the command that deletes entries.
func Purge() *cli.Command {
	return &cli.Command{
		Name:        "purge",
		Usage:       "delete some entries, or with no handle the whole store, which also fixes a corrupt one",
		ArgsUsage:   "[HANDLE...]",
		Description: "If one of the handles is unknown, nothing is deleted. The whole store has the entries of every project.",
		Action:      purge,
	}
}

func purge(c *cli.Context) error {
	handles := c.Args().Slice()
	if len(handles) == 0 {
		if err := store.Reset(); err != nil {
			return err
		}
		return write(c, "The store is empty.\n")
	}
	if !store.Exists() {
		return store.UnknownError{Handle: handles[0]}
	}
	s, err := store.Open()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.Context, writeTime)
	defer cancel()
	if err := errors.Join(s.Delete(ctx, handles...), s.Close()); err != nil {
		return err
	}
	return write(c, "Deleted "+strings.Join(handles, ", ")+".\n")
}
