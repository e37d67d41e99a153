package lexicon

import (
	"testing"

	"downshift/cmd/ds-route/internal/words"
)

func TestArticles(t *testing.T) {
	for i, w := range words.Split("table the a an our o os as um uma") {
		if IsArticle(w) != (i > 0) {
			t.Errorf("word %d: got %v", i, IsArticle(w))
		}
	}
}
