package classify

import (
	"strings"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/model"
	"downshift/cmd/ds-route/internal/words"
	"downshift/pkg/catalog"
)

const (
	// These two limits, in bytes, keep a word's position within the uint16 of a model.Term.
	// Of a longer prompt only the two ends are read, and the task stays on its model.
	maxPrompt      = 56 << 10
	maxDescription = 4 << 10
	// The lead of a task is its description and this many words of its prompt. It says most about the request.
	leadWords = 25
)

// Reading is what can be seen in a task without learned weights.
type Reading struct {
	model.Input

	text        string // the description, a blank line, the prompt
	words       []words.Word
	promptStart int  // the position of the prompt's first word
	leadEnd     int  // the position of the first word after the lead
	clipped     bool // the task was too long to be read whole

	cues          []lexicon.Hit             // the cues in the prompt, without those of grammar
	signals       []lexicon.Hit             // the first hit of each signal
	repeats       [len(lexicon.Signals)]int // how many sentences have each signal
	signalled     bool                      // the prompt itself has a signal
	sentences     int
	intents       intents
	hardest       int  // the most COMPLEX points in one sentence
	demanding     bool // a sentence gives a command that is COMPLEX by itself
	writes        bool // some words ask for a change or a file, though perhaps not as a command
	explores      bool // the task says that its aim is to get to know something
	namesModel    bool
	searchHeading bool // the sentences now read are items under a heading such as "Look for:"
	risks         [len(risks)]riskReading
	lastObjects   [len(risks)]lexicon.Hit // the latest CommandObject of each risk, for which a pronoun may stand

	// End is the closing sentences, read as a task by themselves, or nil.
	End *Reading
}

// intents is a set of lexicon.Intent.
type intents uint8

func (s intents) has(i lexicon.Intent) bool { return s&(1<<i) != 0 }

// acts reports whether a command does more than read.
func (s intents) acts() bool {
	return s.has(lexicon.Changes) || s.has(lexicon.Judges) || s.has(lexicon.Runs)
}

// Read finds the words, signals and hazards of a task. It needs only the classifier's Index.
func (c Classifier) Read(task Task) *Reading {
	r := c.read(task)
	if closing := r.closing(); closing != "" {
		r.End = c.read(Task{Prompt: closing})
	}
	return r
}

func (c Classifier) read(task Task) *Reading {
	description, prompt := task.Description[:min(len(task.Description), maxDescription)], task.Prompt
	r := &Reading{clipped: len(prompt) > maxPrompt || len(task.Description) > maxDescription}
	if len(prompt) > maxPrompt {
		prompt = prompt[:maxPrompt/2] + "\n\n" + prompt[len(prompt)-maxPrompt/2:]
	}
	r.text = description + "\n\n" + prompt
	r.words = words.Split(r.text)
	for r.promptStart < len(r.words) && int(r.words[r.promptStart].Start) < len(description) {
		r.promptStart++
	}
	r.leadEnd = r.promptStart
	for n := 0; r.leadEnd < len(r.words) && n < leadWords; r.leadEnd++ {
		if !r.words[r.leadEnd].Is(words.Code) {
			n++
		}
	}

	hits := c.Index.Match(r.words)
	for start := 0; start < len(r.words); {
		end, n := start+1, 0
		for end < len(r.words) && !r.words[end].Is(words.Sentence) {
			end++
		}
		for n < len(hits) && int(hits[n].First) < end {
			n++
		}
		r.readSentence(hits[:n])
		start, hits = end, hits[n:]
	}
	r.embed(task.AgentType)
	return r
}

// closing returns the prompt's last paragraph, or its last sentence when the paragraph is long.
// It returns nothing when that is all of the task.
func (r *Reading) closing() string {
	const minWords, maxWords, maxBytes = 4, 70, 2048
	start := 0
	for at := len(r.words) - minWords; at >= max(r.promptStart, len(r.words)-maxWords, 1); at-- {
		if strings.Count(r.text[r.words[at-1].End:r.words[at].Start], "\n") > 1 {
			start = at
			break
		}
		if start == 0 && r.words[at].Is(words.Sentence) {
			start = at
		}
	}
	if start == 0 {
		return ""
	}
	text := r.text[r.words[start].Start:]
	return text[:min(len(text), maxBytes)]
}

// points sums, for each class, the points of the signals that start before a position.
func (r *Reading) points(before int) (sums [catalog.ClassComplex + 1]int) {
	for _, hit := range r.signals {
		i, _ := hit.Entry.Signal()
		if int(hit.First) < before {
			sums[lexicon.Signals[i].Class] += lexicon.Signals[i].Points
		}
	}
	return sums
}

// size is the number of words in the prompt.
func (r *Reading) size() int { return len(r.words) - r.promptStart }

// lookup reports whether all that the task commands is reading.
func (r *Reading) lookup() bool { return r.intents.has(lexicon.Reads) && !r.intents.acts() }
