package conformance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"downshift/scripts/e2e/world"
)

func init() {
	Dialects["opencode"] = Dialect{Package: "opencode-ai", Prepare: openCodePrepare, Play: openCodePlay}
}

// openCodePrepare writes nothing, because the plugin sends all that is known of the account.
func openCodePrepare(*world.World) {}

func openCodePlay(w *world.World, run HookRun, s Scene) Outcome {
	const models = `[{"id":"claude-opus-5-6","input":4,"output":20,"tools":true},` +
		`{"id":"claude-sonnet-5-6","input":2,"output":10,"tools":true},` +
		`{"id":"claude-haiku-5-5","input":0.1,"output":0.5,"tools":true,"variants":["low"]}]`
	args := `{"command":` + world.JSON(s.Command) + `}`
	facts := `"rules":[{"permission":"*","pattern":"*","action":"allow"}]`
	name := "tool.execute.before"
	input := `"tool":"bash","callID":"c"`
	output := `"args":` + args
	parts := `"parts":[{"type":"text","text":` + world.JSON(s.Task+s.Prompt) + `}]`
	switch {
	case s.Task != "":
		name = "chat.message"
		input = `"agent":"general","model":{"providerID":"p","modelID":"claude-opus-5-6"}`
		output = parts
		facts = `"root":"parent","task":{"title":" (@general subagent)","native":true,"pinned":false,"models":` + models + `}`
	case s.Path != "":
		input = `"tool":"write","callID":"c"`
		output = fmt.Sprintf(`"args":{"filePath":%s,"content":%s}`, world.JSON(s.Path), world.JSON(s.Text))
	case s.Prompt != "":
		name = "chat.message"
		input = `"variant":"high"`
		output = parts
	case s.Output != "":
		name = "tool.execute.after"
		input += `,"args":` + args
		output = `"metadata":{"exit":0},"output":` + world.JSON(s.Output)
	}
	stdout, stderr, code := run(fmt.Sprintf(`{"hook":%q,"input":{"sessionID":"s",%s},"output":{%s},`+
		`"downshift":{"directory":%s,"model":"claude-opus-5-6",%s}}`,
		name, input, output, world.JSON(w.Project), facts))
	var reply struct {
		Deny   string
		Model  struct{ ModelID string }
		Output struct {
			Args   struct{ Command string }
			Output string
			Parts  []struct{ Text string }
		}
	}
	if err := json.Unmarshal([]byte(stdout), &reply); err != nil || code != 0 || stderr != "" {
		w.T.Fatalf("exit %d: %s%s", code, stdout, stderr)
	}
	var texts []string
	for _, part := range reply.Output.Parts {
		texts = append(texts, part.Text)
	}
	o := Outcome{
		Model:   reply.Model.ModelID,
		Command: reply.Output.Args.Command,
		Shown:   cmp.Or(reply.Output.Output, strings.Join(texts, "\n")),
		Reason:  reply.Deny,
	}
	if reply.Deny != "" {
		o.Verdict = "deny"
	}
	return o
}
