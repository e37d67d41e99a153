package inline

import "testing"

// FuzzRemoved checks that broken code gives no panic, and that a path is never both given and unknown.
func FuzzRemoved(f *testing.F) {
	for _, code := range []string{
		"a, b = mkstemp()\nfor f in [a + 'x', f'{b}/y']: os.remove(f)",
		"[`${d}`].forEach((f) => fs.unlinkSync(f)); d = d + d",
		`x.each { |f| File.delete(f) }; my $f = $a . "$b"; unlink $f, (]).unlink()`,
	} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		program := NewProgram(code)
		for _, call := range Calls(code) {
			if paths, known := program.Removed(call); !known && paths != nil {
				t.Errorf("%q gives the unknown paths %q", code, paths)
			}
		}
	})
}
