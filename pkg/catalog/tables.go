package catalog

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

//go:embed tiers.txt
var tiersText string

//go:embed prices.txt
var pricesText string

// The tiers are parsed on first use, because most hook calls need none.
var tierRows = sync.OnceValue(func() []tierRow { return parseTable(tiersText, "", parseTierRow) })

// priceRows parses only the rows that have a text in them, because a hook needs two prices of many.
func priceRows(having string) []priceRow { return parseTable(pricesText, having, parsePriceRow) }

// none fills a cell that has no value.
const none = "-"

func parseTable[Row any](text, having string, parse func(cells []string) Row) (rows []Row) {
	for line := range strings.Lines(text) {
		if line[0] != '#' && line[0] != '\n' && strings.Contains(line, having) {
			rows = append(rows, parse(strings.Fields(line)))
		}
	}
	return rows
}

// A tierRow is a family, which is a line of one vendor's models, or else a single id with none for its vendor.
type tierRow struct {
	vendor, name string
	tier         Tier
}

func parseTierRow(cells []string) tierRow {
	tier, _ := ParseTier(cells[2])
	return tierRow{vendor: cells[0], name: cells[1], tier: tier}
}

type priceRow struct {
	model, alias, until string
	price               Price
}

func parsePriceRow(cells []string) priceRow {
	number := func(column int) float64 {
		if cells[column] == none {
			return 0
		}
		n, _ := strconv.ParseFloat(cells[column], 64)
		return n
	}
	return priceRow{model: cells[0], alias: cells[1], until: cells[12], price: Price{
		Input: number(2), Output: number(3), CacheRead: number(4), CacheWrite5m: number(5), CacheWrite1h: number(6),
		LongAbove: int64(number(7)), LongFactor: number(8), LongOutputFactor: number(9), FastFactor: number(10),
		SecondHand: cells[11] != "client",
	}}
}
