package main

import (
	"downshift/cmd/ds-compact/internal/compact"
	"downshift/pkg/hook"
	"downshift/pkg/tidy"
)

// answerAndTidy does the housekeeping of all tools once the reply is out. ds-compact has that job because it is a
// default tool, and ds-route is kept small for those who audit it.
func answerAndTidy(e hook.Event) hook.Reply {
	reply := compact.Hook(e)
	then := reply.Then
	reply.Then = func() {
		if then != nil {
			then()
		}
		tidy.Daily()
	}
	return reply
}
