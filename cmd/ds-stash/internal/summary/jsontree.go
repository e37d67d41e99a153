package summary

const (
	maxNodes = 3000
	// An object with more different keys than maxKeys is a dictionary: its keys are data, and not the names of fields.
	maxKeys = 150
	// An object with more keys than maxObjectKeys is a dictionary too, if nearly all of them hold objects.
	maxObjectKeys = 24
)

// A node gathers every JSON value at one path. The members of an array or a dictionary share a node.
type node struct {
	step     string // ".key", "[]" or ".*"
	seen     int
	first    place
	objects  int
	arrays   int
	scalars  column
	keys     map[string]*node
	children []*node // in the order of their first appearance
	element  *node
	member   *node // set for a dictionary
	key      string
}

// A tree makes nodes up to a limit. Beyond it they are nil, and their values go uncounted.
type tree struct {
	root    node
	size    int
	partial bool
}

func (t *tree) grow(parent *node, step string) *node {
	if t.size >= maxNodes {
		t.partial = true
		return nil
	}
	t.size++
	n := &node{step: step}
	parent.children = append(parent.children, n)
	return n
}

func (t *tree) elementOf(n *node) *node {
	if n.element == nil {
		n.element = t.grow(n, "[]")
	}
	return n.element
}

func (t *tree) field(n *node, key []byte) *node {
	if n.member != nil {
		return n.member
	}
	if child, ok := n.keys[string(key)]; ok {
		return child
	}
	if len(n.keys) >= maxKeys || len(n.keys) == maxObjectKeys && n.holdsObjects() {
		t.makeDictionary(n)
		return n.member
	}
	if t.size >= maxNodes || len(key) > longLine {
		t.partial = true
		return nil
	}
	child := t.grow(n, "."+clip(key, 60))
	if n.keys == nil {
		n.keys = map[string]*node{}
	}
	child.key = string(key)
	n.keys[child.key] = child
	return child
}

func (n *node) holdsObjects() bool {
	objects := 0
	for _, c := range n.children {
		if c.objects > 0 {
			objects++
		}
	}
	return 10*objects >= 9*len(n.children)
}

// makeDictionary folds the keys of n into one member.
func (t *tree) makeDictionary(n *node) {
	old := n.children
	n.member = &node{step: ".*"}
	n.keys = nil
	n.children = []*node{n.member}
	t.size++
	for _, c := range old {
		if c == n.element {
			n.children = append(n.children, c)
		} else {
			t.merge(n.member, c)
		}
	}
}

// merge adds from to into. The scanner's depth limit bounds the recursion.
func (t *tree) merge(into, from *node) {
	t.size--
	if into == nil {
		return
	}
	if into.seen == 0 {
		into.first = from.first
	}
	into.seen += from.seen
	into.objects += from.objects
	into.arrays += from.arrays
	into.scalars.merge(&from.scalars)
	if from.member != nil && into.member == nil {
		t.makeDictionary(into)
	}
	for _, c := range from.children {
		if c == from.element {
			t.merge(t.elementOf(into), c)
		} else {
			t.merge(t.field(into, []byte(c.key)), c)
		}
	}
}
