package search

import (
	"database/sql"
	"errors"
	"strings"
	"unicode/utf8"

	_ "modernc.org/sqlite" // the driver
)

// score gives each hit its BM25, from an FTS5 index of the hits that lives in memory. An index on disk would be
// several times the text, and a search that may not write could not build it.
func (q Query) score(hits []Hit) (err error) {
	var terms []string
	for _, w := range q.words {
		if utf8.RuneCount(w.text) >= 3 { // an index of trigrams cannot find a shorter word
			terms = append(terms, `"`+string(w.text)+`"`) // a word has no quote in it that would need escaping
		}
	}
	if len(terms) == 0 || len(hits) < 2 {
		return nil
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	const create = "PRAGMA temp_store = MEMORY; CREATE VIRTUAL TABLE passages USING fts5(text, content = '', tokenize = 'trigram')"
	if _, err := tx.Exec(create); err != nil {
		return err
	}
	for i, hit := range hits {
		if _, err := tx.Exec("INSERT INTO passages (rowid, text) VALUES (?, ?)", i, hit.folded); err != nil {
			return err
		}
	}
	rows, err := tx.Query("SELECT rowid, -bm25(passages) FROM passages WHERE passages MATCH ?", strings.Join(terms, " OR "))
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var i int
		var score float64
		if err := rows.Scan(&i, &score); err != nil {
			return err
		}
		hits[i].bm25 = score
	}
	return rows.Err()
}
