// Train fits ds-route's task classifier to the labelled tasks and writes the weights that the hook embeds.
// The same data gives the same bytes. With -eval it writes nothing, and measures the classifier instead.
//
//	go run ./cmd/ds-route/train -corpus DIR [-eval]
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
