package family

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// largeKB is the size from which an asset or route stays, because a warning about sizes does not name the files.
const largeKB = 100

func startsWeb(line string) bool {
	_, text := match.Indented(line)
	isAstro := match.IsDigit(line[0]) && strings.HasPrefix(withoutClock(line), "[build] output: ")
	return isAstro || isViteProgress(line) || match.HasAnyPrefix(text, "▲ Next.js ", "Route (app)", "Route (pages)", "CLI tsup v")
}

// isWebRow matches the rows that are unmistakable without the heading of their list.
func isWebRow(line string) bool {
	isGzipped := strings.Contains(line, " kB │ gzip: ") && isViteRow(withoutClock(line))
	return isGzipped || isNextRoute(line) || isTsupRow(line) || isAstroPage(line)
}

// webReader reads the progress and the lists of routes and assets that Next.js, Vite, Astro and tsup print.
type webReader struct {
	heading   span // the heading of a list of routes, which stays only if something under it does
	inAssets  bool // Vite is listing assets
	inRoutes  bool // the previous line was a route of Next.js
	rendering bool // Next.js is running the pages, which may print anything
}

func newWebReader() Reader { return &webReader{} }

func (r *webReader) Idle() bool { return true }

func (r *webReader) join() {} // The reader needs no first line to drop the rows of isWebRow.

func (r *webReader) Read(line string, held Held) Verdict {
	if match.HasAnyPrefix(line, "Route (app)", "Route (pages)") || isAstroSource(line) {
		r.rendering = false
		r.heading.settle(held, Drop)
		return r.heading.add(held, Spare)
	}
	v := r.judge(line)
	if line == "" || strings.HasPrefix(withoutClock(line), "✓ Completed in ") {
		r.heading.settle(held, Drop)
	} else if v == Keep {
		r.heading.settle(held, Keep)
	}
	return v
}

// judge reads any line but the heading of a list.
func (r *webReader) judge(line string) Verdict {
	inAssets, inRoutes := r.inAssets, r.inRoutes
	r.inAssets, r.inRoutes = false, false
	vite := withoutClock(line)
	switch {
	case isViteProgress(vite):
		r.inAssets = true
		return Drop
	case isViteRow(vite) && (inAssets || isWebRow(line)):
		r.inAssets = true
		return unlessLarge(vite)
	case isTsupRow(line):
		return unlessLarge(line)
	case isAstroPage(line) || isNextLegend(line) || isTsupProgress(line):
		return Drop
	case isNextProgress(line):
		r.rendering = true
		return Drop
	case r.rendering:
		return Keep
	case isNextRoute(line) || inRoutes && isNextSubroute(line):
		r.inRoutes = true
		return unlessLarge(line)
	}
	return Keep
}

// unlessLarge drops a row, unless its first size is largeKB or more.
func unlessLarge(row string) Verdict {
	previous := ""
	for word := range strings.FieldsSeq(row) {
		switch word {
		case "B":
			return Drop
		case "MB", "GB":
			return Keep
		case "kB", "KB":
			if size, _, _ := match.CutNumber(strings.ReplaceAll(previous, ",", "")); size >= largeKB {
				return Keep
			}
			return Drop
		}
		previous = word
	}
	return Drop
}

func isViteProgress(line string) bool {
	return line == "transforming..." || line == "rendering chunks..." || line == "computing gzip size..."
}

// isViteRow matches "dist/index.html  0.14 kB │ gzip: 0.12 kB │ map: 0.15 kB", in which the later sizes are optional.
func isViteRow(line string) bool {
	first, _, _ := strings.Cut(line, " │ ")
	return strings.HasSuffix(line, " kB") && isFileAndSize(first, " kB")
}

func isTsupProgress(line string) bool {
	return line == "ESM Build start" || line == "CJS Build start" || line == "DTS Build start"
}

// isTsupRow matches "ESM dist/index.mjs 2.20 KB".
func isTsupRow(line string) bool {
	if !match.HasAnyPrefix(line, "ESM ", "CJS ", "DTS ", "IIFE ") {
		return false
	}
	_, row, _ := strings.Cut(line, " ")
	return isFileAndSize(row, " B") || isFileAndSize(row, " KB") || isFileAndSize(row, " MB")
}

// isFileAndSize reports whether text is one word, spaces, a figure and unit.
func isFileAndSize(text, unit string) bool {
	file, size, _ := strings.Cut(text, " ")
	size, hasUnit := strings.CutSuffix(size, unit)
	return file != "" && hasUnit && size != "" && strings.Trim(size, " 0123456789.,") == ""
}

// withoutClock removes the time that Astro puts before a line, and the "[vite] " that it adds to Vite's lines.
func withoutClock(line string) string {
	clock, rest, _ := strings.Cut(line, " ")
	if len(clock) != len("15:04:05") || strings.Trim(clock, "0123456789:") != "" {
		return line
	}
	return strings.TrimPrefix(rest, "[vite] ")
}

// isAstroSource matches "12:00:00 ▶ src/pages/index.astro", which heads the pages made from that file.
func isAstroSource(line string) bool {
	source := withoutClock(line)
	return source != line && strings.HasPrefix(source, "▶ ")
}

// isAstroPage matches "12:00:00   ├─ /index.html (+4ms) ". The time is added once the page has been rendered.
func isAstroPage(line string) bool {
	page := withoutClock(line)
	if page == line || !match.HasAnyPrefix(page, "  ├─ /", "  └─ /") {
		return false
	}
	_, note, _ := strings.Cut(page, "/")
	note = strings.TrimRight(note[len(match.FirstWord(note)):], " ")
	rest, timed := match.CutFigure(note, "ms)")
	return timed && rest == " (+"
}

// isNextRoute matches "├ ƒ /api/cart", with any columns after it.
func isNextRoute(line string) bool {
	branch, route, _ := strings.Cut(line, " ")
	return slices.Contains([]string{"┌", "├", "└", "─"}, branch) && match.HasAnyPrefix(route, "○ /", "● /", "ƒ /", "λ /", "◐ /", "  /")
}

// isNextSubroute matches the pages under a route, such as "│ ├ /blog/first" or "│ └ ● [+6 more paths]".
func isNextSubroute(line string) bool {
	page := strings.TrimLeft(line, "│├└○●◐ ")
	isBranch := strings.ContainsAny(line[:len(line)-len(page)], "├└")
	return isBranch && (strings.HasPrefix(page, "/") || strings.HasPrefix(page, "[+") && strings.Contains(page, " more paths]"))
}

// isNextLegend matches the key to the marks of the routes.
func isNextLegend(line string) bool {
	return match.HasAnyPrefix(line, "○  (Static) ", "●  (SSG) ", "ƒ  (Dynamic) ", "λ  (Dynamic) ", "◐  (Partial Prerender) ")
}

// isNextProgress matches the phases of a build that have begun. Those that have ended start with a tick, and stay.
func isNextProgress(line string) bool {
	indent, text := match.Indented(line)
	text = strings.TrimRight(text, " ")
	return indent >= 2 && match.HasAnySuffix(text, " ...", ")") && !strings.Contains(text, ": ") && match.HasAnyPrefix(text,
		"Creating an optimized production build", "Linting and checking validity of types", "Running TypeScript", "Finished TypeScript in ",
		"Collecting page data", "Generating static pages", "Finalizing page optimization", "Collecting build traces")
}
