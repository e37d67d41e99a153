package store

// lockDir has nothing to do: Windows refuses to remove a file that SQLite has open.
func lockDir(string, bool) (release func(), err error) { return func() {}, nil }
