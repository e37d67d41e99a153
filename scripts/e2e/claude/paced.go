package claude

import "net/http/httptest"

// ServePaced starts a scripted API for a caller that runs the client itself, as the bench does. The model repeats one
// call. Each request first goes to pace with the last result, and the answer waits until pace returns.
//
// It returns the variables that lead the client to the API, and the function that stops it.
func ServePaced(call Block, pace func(lastResult string) (again bool)) (env []string, stop func()) {
	turn := func(r *Request) []Block {
		last := ""
		if results := r.results(); len(results) > 0 {
			last = results[len(results)-1].Content.text()
		}
		r.playAgain = pace(last)
		if !r.playAgain {
			return []Block{{Type: "text", Text: "done"}}
		}
		return []Block{call}
	}
	server := httptest.NewServer(newAPI(Script{mainLane: {turn}}))
	return append([]string{"ANTHROPIC_BASE_URL=" + server.URL}, clientEnv...), server.Close
}
