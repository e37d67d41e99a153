package wrapper

import "os"

// The console sends Ctrl-C to the child too. It is caught only so that we can still pass on the child's last output.
var caught = []os.Signal{os.Interrupt}

func shouldForward(os.Signal) bool { return false }

func passThrough(path string, argv []string) int {
	code, _ := supervise(path, argv, nil)
	return code
}

// readWaiting is never reached, because a Windows pipe takes no deadline.
func readWaiting(*os.File, []byte) (n int, open bool) { return 0, false }
