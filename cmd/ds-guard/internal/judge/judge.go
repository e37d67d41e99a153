// Package judge asks a second model about a call that the rules cannot settle. Call [Ask].
package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"downshift/pkg/config"
	"downshift/pkg/rawjson"
	"downshift/pkg/secrets"
)

// marker is a variable that is set for a judge and all that it starts, so that a ds-guard among those starts no second
// judge.
const marker = "DOWNSHIFT_JUDGING"

// ErrCapped is the failure of a judge that has been called often enough today.
var ErrCapped = errors.New("the daily cap on its calls is reached")

// Opinion is a judge's verdict, and what it took.
type Opinion struct {
	Safe   bool
	Reason string
	Cached bool
	Took   time.Duration
	USD    float64 // the cost, by the judge's own report
}

// IsCaller reports whether a judge has started this process.
func IsCaller() bool { return os.Getenv(marker) != "" }

// Ask returns a verdict. With an error, the Opinion still has the time and the cost.
func Ask(c Case, settings config.Guard, o *secrets.Options) (Opinion, error) {
	if IsCaller() {
		return Opinion{}, errors.New("this call comes from a judge")
	}
	if len(c.Command) > caseLimit {
		return Opinion{}, fmt.Errorf("the command is longer than the %d KiB that a judge is sent", caseLimit>>10)
	}
	day, err := today()
	if err != nil {
		return Opinion{}, fmt.Errorf("its calls cannot be counted: %w", err)
	}
	key := fmt.Sprintf("%q %q %q", c, settings.JudgeCommand, settings.JudgeModel)
	if safe, ok := day.recall(key); ok {
		return Opinion{Safe: safe, Cached: true}, nil
	}
	if err := day.count(settings.DailyCap); err != nil {
		return Opinion{}, err
	}

	argv := settings.JudgeCommand
	input := prompt(c.Data(o))
	if argv == nil {
		argv = claude(settings.JudgeModel)
	} else {
		input = instructions + plainAnswer + input
	}
	start := time.Now()
	out, runErr := run(argv, input, string(day), time.Duration(settings.JudgeSeconds)*time.Second)
	opinion, err := read(out)
	opinion.Took = time.Since(start)
	if runErr != nil {
		return opinion, runErr
	}
	if err == nil {
		day.remember(key, opinion.Safe)
	}
	return opinion, err
}

// claude returns the command for Claude Code with no hooks, plugins, servers, memory files or tools. It does not use
// --bare, which would also drop the user's log-in.
func claude(model string) []string {
	return []string{
		"claude", "--print", "--safe-mode", "--model=" + model, "--effort", "low", "--tools", "", "--strict-mcp-config",
		"--no-session-persistence", "--max-turns", "2", "--system-prompt", instructions,
		"--output-format", "json", "--json-schema", schema,
	}
}

// run starts the judge in a directory of ours, so that no project's settings can point it elsewhere.
func run(argv []string, input, dir string, limit time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	var out bounded
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = &out
	cmd.WaitDelay = 200 * time.Millisecond
	cmd.Env = append(os.Environ(), marker+"=1",
		"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_MAX_RETRIES=0", "CLAUDE_CODE_MAX_OUTPUT_TOKENS=1024")
	killTogether(cmd)
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		err = fmt.Errorf("it gave no answer in %v", limit)
	case errors.Is(err, exec.ErrWaitDelay): // The judge has answered, but left a server running that holds its output open.
		err = nil
	}
	return string(out), err
}

// bounded is a writer that keeps only the first MiB.
type bounded []byte

func (b *bounded) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), 1<<20-len(*b))]...)
	return len(p), nil
}

// read parses a judge's output: Claude Code's JSON result, an object with "verdict" and "reason", or plain text.
func read(out string) (o Opinion, err error) {
	verdict, reason := plain(out)
	if value, _ := rawjson.Parse([]byte(out)); value.IsObject() {
		result := value.Object()
		_, _ = fmt.Sscan(string(result.Get("total_cost_usd")), &o.USD)
		if result.Get("is_error").True() {
			return o, errors.New("its API call failed")
		}
		verdict, reason = plain(result.Get("result").Text())
		for _, answer := range []rawjson.Object{result, result.Get("structured_output").Object()} {
			if answer.Get("verdict") != nil {
				verdict, reason = answer.Get("verdict").Text(), answer.Get("reason").Text()
			}
		}
	}
	if verdict != "SAFE" && verdict != "UNSAFE" {
		return o, errors.New("its answer was neither SAFE nor UNSAFE")
	}
	o.Safe = verdict == "SAFE"
	o.Reason = fmt.Sprintf("%.300s", strings.Join(strings.Fields(reason), " "))
	return o, nil
}

// plain reads an answer in plain text. SAFE counts only when it stands alone, because words after it may take it back.
func plain(text string) (verdict, reason string) {
	text = strings.TrimSpace(text)
	if reason, ok := strings.CutPrefix(text, "UNSAFE"); ok {
		return "UNSAFE", strings.TrimLeft(reason, ":-. \n")
	}
	return text, ""
}
