package console

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
)

// Text returns a command's arguments joined by spaces, or up to limit bytes of stdin when they are "-" or absent.
func Text(c *cli.Context, limit int) (string, error) {
	text := strings.Join(c.Args().Slice(), " ")
	switch {
	case !c.Args().Present() && IsTerminal(os.Stdin):
		return "", Usage(c, "nothing to %s: give the text as an argument or on stdin", c.Command.Name)
	case c.Args().Present() && text != "-":
		return text, nil
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, int64(limit)+1))
	if len(data) > limit {
		return "", fmt.Errorf("the text on stdin is larger than the limit of %d MiB", limit>>20)
	}
	return string(data), err
}
