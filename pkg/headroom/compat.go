// Package headroom gives the main goroutine, in one step, all the stack that a hook usually needs. Import it for
// that effect.
//
// Go would double the stack several times on the way. Each time it copies the frames, and reads their layouts from
// parts of the binary that a short run never touches otherwise. The package imports nothing, so that it is
// initialised before the libraries whose own start-up goes deep.
package headroom

var never bool

func init() { reserve() }

// reserve has a large frame, of which it touches nothing: a page that is not touched costs nothing.
//
//go:noinline
func reserve() {
	if never {
		var frame [48 << 10]byte
		keep(&frame)
	}
}

//go:noinline
func keep(frame *[48 << 10]byte) { never = frame[0] != 0 }
