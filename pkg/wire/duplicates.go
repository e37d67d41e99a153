package wire

import (
	"cmp"
	"strings"

	"downshift/pkg/hook"
	"downshift/pkg/hookline"
	"downshift/pkg/rawjson"
)

// Duplicator is a Client that may start two different hooks of ours for one job.
type Duplicator interface {
	// Lineup returns the hooks with which a running one should compare itself. With none, that hook acts.
	Lineup(payload rawjson.Object, self hookline.Self) hookline.Lineup
}

// Importer is a Client that also runs the hooks which are registered for other clients.
type Importer interface {
	Client
	// Imported returns the hooks with which one that is registered for another client should compare itself. It
	// reports false if this client does not run that one's hooks.
	Imported(payload rawjson.Object, registeredFor string) (hookline.Lineup, bool)
}

// WithoutDuplicates extends a Picker in two ways. A hook that another client has imported answers that client in its
// own format. And a hook that stands back for a duplicate is shown an event with nothing to do.
func (clients Clients) WithoutDuplicates(self hookline.Self, pick Picker) Picker {
	registeredFor := cmp.Or(strings.ToLower(self.Harness), clients[0].Name())
	return func(payload rawjson.Object) hook.Wire {
		sender := clients.Detect(payload)
		if sender == (foreign{}) && registeredFor == clients[0].Name() {
			return sender
		}
		if d, ok := sender.(Duplicator); ok && !Chained(payload) && self.StandsBack(d.Lineup(payload, self)) {
			return standingBack{sender}
		}
		importer, ok := sender.(Importer)
		if !ok || importer.Name() == registeredFor {
			return pick(payload)
		}
		lineup, runs := importer.Imported(payload, registeredFor)
		switch {
		case !runs:
			return pick(payload)
		case self.StandsBack(lineup):
			return standingBack{sender}
		}
		return sender
	}
}

// standingBack answers in the sender's format, and shows no binary anything to do.
type standingBack struct{ hook.Wire }

// Decode empties the payload, or the sender's format could write the event down as handled before the acting hook reads it.
func (standingBack) Decode(p rawjson.Object) (hook.Event, error) { return foreign{}.Decode(p[:0]) }
