package recognise

import (
	"path"
	"strings"
)

// Names lists the programs that can have a family, without their folders. Every command that [Custom.Recognise] accepts
// has one of them among its words, because a launcher only counts for the command behind it.
func (c Custom) Names() (names []string) {
	for _, p := range programs {
		names = append(names, p.names...)
	}
	for _, entry := range c {
		if words := strings.Fields(entry); len(words) > 0 {
			names = append(names, path.Base(path.Clean(words[0])))
		}
	}
	return names
}
