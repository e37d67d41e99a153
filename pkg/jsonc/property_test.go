package jsonc

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

// A sample is a random file. Its key "target" holds an object or an array, which is the one to edit.
type sample struct {
	head, tail string   // the text before and after the container
	container  string   // its own text
	items      []string // each from its name to its value
}

func randomSample(random *rand.Rand) sample {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	newline := pick("\n", "\r\n")
	comments := 0
	gap := func() (text string) {
		for range random.IntN(3) {
			comments++
			block, line := fmt.Sprintf("/* c%d */", comments), fmt.Sprintf("// c%d%s", comments, newline)
			text += pick(" ", "\t", newline, newline+"  ", block, line)
		}
		return text
	}
	s := sample{head: pick("", "\ufeff") + gap() + "{" + gap() + `"big":1.50E+300,` + gap() + `"target":` + gap()}
	brackets := pick("{}", "[]")
	var parts []string
	for i := range random.IntN(4) {
		item := fmt.Sprintf(pick(`%d.0`, `"\u0041%d"`, `[ %d, ]`, `{"in" :%d}`), i)
		if brackets == "{}" {
			item = fmt.Sprintf(`"k%d"%s:%s`, i, pick("", " "), item)
		}
		s.items = append(s.items, item)
		parts = append(parts, gap()+item+gap())
	}
	inside := strings.Join(parts, ",")
	if len(parts) > 0 {
		inside += pick("", ",")
	}
	s.container = brackets[:1] + inside + gap() + brackets[1:]
	s.tail = gap() + "}" + gap()
	return s
}

var numberedComment = regexp.MustCompile(`/\* c\d+ \*/|// c\d+`)

// edit changes the sample's container, and checks that the text around it and every comment in it stay.
// It returns the container's new text, and that of each item.
func (s sample) edit(t *testing.T, change func(*Document, *hujson.Value)) (container string, items []string) {
	t.Helper()
	d := open(t, s.head+s.container+s.tail)
	target, _ := Find(&d.Root, "target")
	change(d, target)
	text := string(d.Bytes())
	if !strings.HasPrefix(text, s.head) || !strings.HasSuffix(text, s.tail) {
		t.Fatalf("the text around %q changed: %q", s.container, text)
	}
	container = text[len(s.head) : len(text)-len(s.tail)]
	if !slices.Equal(numberedComment.FindAllString(container, -1), numberedComment.FindAllString(s.container, -1)) {
		t.Fatalf("the comments of %q changed: %q", s.container, container)
	}
	parsed, err := hujson.Parse([]byte(container))
	if err != nil {
		t.Fatalf("%q became %q: %v", s.container, container, err)
	}
	for _, item := range itemsOf(&parsed) {
		items = append(items, container[item.first.StartOffset:item.last.EndOffset])
	}
	return container, items
}

// hasInOrder reports whether part can be made from whole by leaving bytes out.
func hasInOrder(whole, part string) bool {
	for i := 0; i < len(whole) && part != ""; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return part == ""
}

func TestAppendOnlyAddsBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		s := randomSample(random)
		got, items := s.edit(t, func(d *Document, target *hujson.Value) { d.Append(target, 1, "new", []byte(`{"a":[1]}`)) })
		if len(items) != len(s.items)+1 || !slices.Equal(items[:len(s.items)], s.items) {
			t.Fatalf("%q became %q", s.container, got)
		}
		// Only the space inside an empty container may give way to the new layout.
		if len(s.items) > 0 && !hasInOrder(got, s.container) {
			t.Fatalf("%q lost bytes: %q", s.container, got)
		}
	}
}

func TestRemoveTakesOnlyItsItem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		s := randomSample(random)
		for i := range s.items {
			got, items := s.edit(t, func(_ *Document, target *hujson.Value) { Remove(target, i) })
			if want := slices.Concat(s.items[:i], s.items[i+1:]); !slices.Equal(items, want) || !hasInOrder(s.container, got) {
				t.Fatalf("without item %d, %q became %q", i, s.container, got)
			}
		}
	}
}
