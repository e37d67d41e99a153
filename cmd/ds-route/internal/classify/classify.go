// Package classify says how hard and how risky a task is. Call [Classify], or [Explain] to see the reasons too.
//
// A task passes three steps, which the trainer shares: [Classifier.Read] finds its words, signals and hazards,
// [Classifier.Weigh] scores them with learned weights, and [Opinion.Decide] applies the thresholds.
// Nothing is built at start-up: the phrase index and the weights are read in place from embedded files.
//
// The package words splits the text, lexicon finds the phrases of its tables, and model holds the learned weights. Those
// weigh a hashed TF-IDF embedding of words and word pairs, the tables' scores and the task's shape.
//
// The classifier weighs words and does not understand them. These are its known mistakes:
//   - In the middle of a long prompt, only what the tables know is sure to be noticed.
//   - A change of wording in risky code often stays, and so do some lookups that mention a risky thing.
//   - An edit can stay if it uses a word for stored data in another sense: "remove the duplicate row in the docs table".
//   - A routine review whose checklist names a vulnerability stays as a security review.
//   - The rule for a study sends many true lookups to mid. They are about three in four of the tasks that it keeps from small.
//   - A foreign order is missed if it is quoted, or is one or two words inside an English sentence.
//   - A foreign prompt of three or four words can pass for Portuguese.
package classify

import (
	_ "embed"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/model"
)

// weights holds the thresholds as float32, then the model.
//
//go:embed weights.bin
var weights string

// Classify returns the shipped classifier's opinion of a task. It is deterministic and takes any input.
func Classify(task Task) Result { return Shipped().Classify(task) }

// Classifier holds the index of the phrase tables, and the thresholds and the model that the trainer produces.
type Classifier struct {
	Limits Limits
	Index  lexicon.Index
	Model  model.Model
}

// Classify returns this classifier's opinion of a task.
func (c Classifier) Classify(task Task) Result {
	if task.Sealed {
		return c.byName(task.Description)
	}
	return c.Weigh(c.Read(task)).Decide(c.Limits)
}

// Shipped returns the embedded classifier.
func Shipped() Classifier {
	c := Classifier{Index: lexicon.Shipped()}
	rest := weights
	for band := range c.Limits {
		for i := range c.Limits[band] {
			c.Limits[band][i] = model.Float(rest)
			rest = rest[4:]
		}
	}
	c.Model = model.Model(rest)
	return c
}
