package command

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stash/internal/present"
	"downshift/cmd/ds-stash/internal/search"
	"downshift/cmd/ds-stash/internal/store"
	"downshift/pkg/cmdline/console"
)

// Search returns the command that finds text. Its arguments must pass through [GuardQuery].
func Search() *cli.Command {
	return &cli.Command{
		Name:      "search",
		Usage:     "find plain text in a stored text, best match first",
		ArgsUsage: "HANDLE QUERY",
		Description: "QUERY is never a pattern, and may start with a dash. Case, accents and the order of words do not matter.\n" +
			"The query as typed ranks first, then a match inside a longer word, then all its words, then some of them.\n" +
			"No match is no error. Put -- before a query that is --page.",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "all", Usage: "search every entry of this project; give no HANDLE"}, pageFlag()},
		Action: find,
	}
}

// GuardQuery puts "--" before a search's operands, so that a query such as --force is not taken for a flag.
func GuardQuery(args []string) []string {
	if len(args) < 3 || args[1] != "search" {
		return args
	}
	var flags, operands []string
	for i := 2; i < len(args); i++ {
		arg := args[i]
		afterHandle := len(operands) > 0 && strings.HasPrefix(operands[0], "ds_")
		asksForHelp := (arg == "--help" || arg == "-h") && len(operands) == 0
		isLast := i == len(args)-1
		if arg == "--" && !isLast {
			operands = append(operands, args[i+1:]...)
			break
		}
		switch {
		case arg == "--page" && !isLast:
			flags = append(flags, arg, args[i+1])
			i++
		case strings.HasPrefix(arg, "--page="), arg == "--all" && !afterHandle, asksForHelp:
			flags = append(flags, arg)
		default:
			operands = append(operands, arg)
		}
	}
	return slices.Concat(args[:2], flags, []string{"--"}, operands)
}

func find(c *cli.Context) error {
	words := c.Args().Slice()
	if !c.Bool("all") {
		words = c.Args().Tail()
	}
	if len(words) == 0 {
		return console.Usage(c, "search takes a handle and a query, or --all and a query")
	}
	query, err := search.Parse(strings.Join(words, " "))
	if err != nil {
		return console.Usage(c, "%w", err)
	}
	page, err := pageOf(c)
	if err != nil {
		return err
	}
	found := &search.Search{Query: query}
	var sources map[string]string
	if c.Bool("all") {
		sources, err = addProject(found)
	} else {
		err = addEntry(found, c.Args().First())
	}
	if err != nil {
		return err
	}
	results, err := found.Results()
	if err != nil {
		return err
	}
	text, err := present.Hits(results, page, sources)
	if err != nil {
		return err
	}
	if c.Bool("all") {
		touchNamed(text, sources)
	}
	return write(c, text)
}

func addEntry(found *search.Search, handle string) error {
	_, data, err := load(handle)
	if err == nil {
		found.Add(handle, data)
	}
	return err
}

// addProject searches the project's entries, newest first, and returns the source of each.
func addProject(found *search.Search) (map[string]string, error) {
	s, err := store.OpenReadOnly()
	if errors.Is(err, store.ErrEmpty) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = s.Close() }()
	entries, err := s.List(store.ProjectOf("."))
	if err != nil {
		return nil, err
	}
	sources := map[string]string{}
	for _, e := range entries {
		_, data, err := s.Get(e.Handle)
		if errors.As(err, new(store.ExpiredError)) || errors.As(err, new(store.UnknownError)) {
			continue // it has been removed since it was listed
		}
		if err != nil {
			return nil, err
		}
		found.Add(e.Handle, data)
		sources[e.Handle] = e.Source
	}
	return sources, nil
}

// touchNamed marks as used the entries that an answer names, and not all that were searched.
func touchNamed(answer string, sources map[string]string) {
	var named []string
	for handle := range sources {
		if strings.Contains(answer, handle) {
			named = append(named, handle)
		}
	}
	if named != nil {
		store.TryTouch(named...)
	}
}
