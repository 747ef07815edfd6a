package limits

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

const (
	phraseBytes = 512
	// detailBytes leaves room for a plan that names thousands of nodes.
	detailBytes = 128 << 10
)

// phrase is a word, or a quotation as %q writes it. One that is never closed ends with its line.
var phrase = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"?|[^\s"]+`)

// Shorten cuts the middle out of each long summary, quotation, word and detail, in place.
// The ends stay, since they hold the cause, the remedy and what is still held.
func Shorten(diagnostics []*tfprotov6.Diagnostic) {
	for _, d := range diagnostics {
		d.Summary = cut(d.Summary, phraseBytes)
		d.Detail = cut(phrase.ReplaceAllStringFunc(d.Detail, func(text string) string { return cut(text, phraseBytes) }), detailBytes)
	}
}

func cut(text string, most int) string {
	if len(text) <= most {
		return text
	}
	// The protocol refuses half a character.
	head, tail := strings.ToValidUTF8(text[:most/4], ""), strings.ToValidUTF8(text[len(text)-most/4:], "")
	return fmt.Sprintf("%s[… %d bytes left out …]%s", head, len(text)-len(head)-len(tail), tail)
}
