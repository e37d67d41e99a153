package lexicon

// The cues show how a task is put, as opposed to what it asks.
const (
	LeadIn     Entry = iota // the next word may be a command
	Contrast                // like LeadIn, but it also ends a HandsOff
	HandsOff                // the rest of the sentence is what not to do
	Harmless                // no signal or hazard counts inside this phrase
	Defers                  // a command to do what is stated elsewhere
	Starts                  // a command that counts like Defers when it has no object, or when its object is a document
	Elsewhere               // a statement that the task is elsewhere
	Document                // a place where a task may be stated
	Pronoun                 // may stand for something named earlier
	Link                    // a preposition or the like, which ends a verb's direct object
	Through                 // a phrase whose Link does not end the object: "show the contents of .env" is about .env
	Writes                  // asks for a change or a file, wherever it stands: "the report goes to notes.md"
	Explores                // says that the aim is to get to know something
	Synthesis               // asks how something works, or for a comparison or a full summary
	Quantity                // starts like Synthesis, but asks for a number
	Flaw                    // a kind of vulnerability
	Defence                 // after a Flaw, shows that a thing is meant and no vulnerability: "the XSS filter"
	Deletes                 // says to delete, as a heading does
	Files                   // a word for the files that are listed next
	Chooses                 // a command that a ModelName may follow
	ModelName               // a model, by its name or its strength
	KeepsModel              // asks not to be given a lesser model
	English                 // a common word of English only
	Portuguese              // a common word of Portuguese only
	Iberian                 // a common word that Portuguese shares with its neighbours
	Foreign                 // a common word of a language that is not supported
	Cues                    // the number of cues
)
