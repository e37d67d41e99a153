package console

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestColourIsOnlyForATerminal(t *testing.T) {
	t.Setenv("NO_COLOR", "")
	t.Setenv("TERM", "xterm")
	null, err := os.Open(os.DevNull) // a character device, as a terminal is
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	for _, w := range []io.Writer{null, new(strings.Builder)} {
		if got := StyleOf(w).Red("text"); got != "text" {
			t.Errorf("%T: got %q", w, got)
		}
	}
	if got := Style(true).Red("text"); got != "\x1b[31mtext\x1b[0m" {
		t.Errorf("with colour: got %q", got)
	}
}

func TestRowsDisarmControlCharacters(t *testing.T) {
	var out strings.Builder
	Rows(&out, "Rules", "a\x1b[2J\nb", "é\u009b")
	Rows(&out, "Risks")
	if want := "Rules       a [2J b\n            é \nRisks       none\n"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

type greeting struct{ Text string }

func (g greeting) Print(w io.Writer) { fmt.Fprint(w, g.Text) }

func TestReport(t *testing.T) {
	report := func(c *cli.Context) error { return Report(c, greeting{"a<b"}) }
	for args, want := range map[string]string{"show": "a<b", "show --json": "{\n  \"Text\": \"a<b\"\n}\n"} {
		if got := run(t, report, strings.Fields(args)...); got != (outcome{stdout: want}) {
			t.Errorf("%s: got %+v", args, got)
		}
	}
}

func TestUSD(t *testing.T) {
	for amount, want := range map[float64]string{
		0: "$0.00", -1e-9: "$0.00", 0.000001: "$0.000001", 0.00123: "$0.0012", 0.05: "$0.050", 0.0996: "$0.10",
		-2.5: "-$2.50", 999.999: "$1,000.00", 123456.7: "$123,456.70", 1234567: "$1,234,567.00",
	} {
		if got := USD(amount); got != want {
			t.Errorf("%v: got %s, want %s", amount, got, want)
		}
	}
}

func TestPlainLeavesNoWayToCommandATerminal(t *testing.T) {
	if got := Plain("a\x1b\n\u009b\u202e\u2028é"); got != "a     é" {
		t.Errorf("got %q", got)
	}
}
