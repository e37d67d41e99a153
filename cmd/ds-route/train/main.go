// Train fits ds-route's task classifier to the labelled tasks and writes the weights that the hook embeds.
// The same data gives the same bytes on one kind of CPU. With -eval it writes nothing, and measures the classifier instead.
//
//	go run ./cmd/ds-route/train -corpus "$CORPUS/routing" [-eval]
//
// CORPUS is the folder of test sets that "make eval" takes. It is not in this repository, because the real tasks in its
// routing/real-dev.jsonl are other people's text. docs/classifier.md credits them.
//
// # Retraining
//
// Run the command from the repository's root. Commit weights.bin and weights.bin.signals with the change that called for them.
// The weights hold no text, only short hashes, and leave out any term that only one owner uses.
//
//   - Retrain after a change to the training data or to a feature in classify/embed.go.
//   - Run "go generate ./cmd/ds-route/..." and retrain after a change to how the package words splits or hashes.
//   - Do both after you add, remove or move a row of lexicon.Signals, or change its name, class, points or intent.
//   - A new phrase, or a new row of lexicon.Hazards, needs only "go generate". If the phrase occurs in the training tasks,
//     -eval calls the weights stale. They still work, and retraining brings them up to date. Then update docs/figures.md.
//
// # The data
//
// All tasks are model-labelled from their text alone, and none was run on any tier. A model wrote the tasks in data/.
// Every file there is trained on except heldout.jsonl. Never tune against that one. A row looks like this:
//
//	{"description": "", "prompt": "List TODOs", "subagent_type": "", "tier": "small", "risk": [], "lang": "en", "source": "written"}
//
// # The measures
//
// Precision is the share of the tasks sent to small that are small and free of risk. Coverage is the share of such tasks
// that are sent there. Under a parent on mid, only a move to small counts.
//
// Each owner's real tasks are classified with weights and thresholds that were made without that owner. The result is still
// optimistic, because the tables, the features and the fixed thresholds were chosen with all those tasks in view.
// The held-out written tasks are classified with the shipped weights. They are easier than real ones.
//
// With -eval the command exits 1 if a target is missed, or if the embedded weights or index are stale.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/lexicon/phrases"
)

const (
	weightsFile = "cmd/ds-route/internal/classify/weights.bin"
	// signalsSuffix names the file beside the weights that holds their signalRows.
	signalsSuffix = ".signals"
)

func main() {
	corpus := flag.String("corpus", "", "the `folder` that holds "+realFile)
	out := flag.String("out", weightsFile, "the `file` to write")
	eval := flag.Bool("eval", false, "write nothing; measure the classifier, and fail if it is stale or misses a target")
	flag.Parse()
	if err := run(*corpus, *out, *eval); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(corpus, out string, eval bool) error {
	if corpus == "" {
		return errors.New("name the folder that holds " + realFile + " with -corpus")
	}
	examples, err := loadTraining(corpus)
	if err != nil {
		return err
	}
	index, err := phrases.Compile()
	if err != nil {
		return err
	}
	t := newTrainer(index, examples)
	if eval {
		return t.evaluate(os.Stdout)
	}
	c := t.train(t.examples)
	weights := encode(c)
	if err := os.WriteFile(out, weights, 0o644); err != nil {
		return fmt.Errorf("%w (run from the repository's root, or name the file with -out)", err)
	}
	if err := os.WriteFile(out+signalsSuffix, []byte(signalRows()), 0o644); err != nil {
		return err
	}
	fmt.Printf("wrote %s: %d bytes from %d tasks, thresholds %.2f\n", out, len(weights), len(examples), c.Limits)
	return nil
}

// signalRows lists the rows of the signal table without their phrases. The model has weights for each row by its
// position, so a test compares this list with the one that was written beside the weights.
func signalRows() string {
	var text strings.Builder
	for _, s := range lexicon.Signals {
		fmt.Fprintf(&text, "%s: %v, points %d, intent %d\n", s.Name, s.Class, s.Points, s.Intent)
	}
	return text.String()
}
