package vault

// shortest is the number of digits in a placeholder, unless it needs more to differ from an earlier one.
const shortest = 8

// Names gives each digest the shortest prefix that no earlier one has taken. It holds no values.
type Names struct {
	taken map[string]string // digests, by prefix
}

// Digits returns the digits of a digest's placeholder.
func (n *Names) Digits(digest string) string {
	if n.taken == nil {
		n.taken = map[string]string{}
	}
	digits := n.find(digest)
	n.taken[digits] = digest
	return digits
}

// Has reports whether a digest has been given its digits.
func (n *Names) Has(digest string) bool { return n.taken[n.find(digest)] == digest }

// find returns the shortest prefix of a digest that no other digest has taken.
func (n *Names) find(digest string) string {
	for size := shortest; ; size += 2 {
		prefix := digest[:size]
		if takenBy := n.taken[prefix]; takenBy == "" || takenBy == digest {
			return prefix
		}
	}
}

// Len returns the number of digests that have a name.
func (n *Names) Len() int { return len(n.taken) }
