package health

import (
	"regexp"
	"strings"
)

// These read just enough of a query, and refuse none: servers speak dialects of
// PromQL that Prometheus' own parser rejects.
var (
	stringOrComment = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|` + "`[^`]*`" + `|#[^\r\n]*`)
	// The words are operators only after an operand. Elsewhere they are a label, or a part of a metric's name.
	setOperator     = regexp.MustCompile(`(?i)([)\]}]\s*|[\w:.]\s+)(and|or|unless)[^\w:]`)
	finalComparison = regexp.MustCompile(`(?i)(==|!=|[<>]=?)[-+\s]*(` + number + `)\s*$`)
)

// number is decimal, hexadecimal, infinite, or a duration, which stands for its seconds.
const number = `[\d.][\d._]*(e[-+]?[\d_]+)?|0x[\da-f_]+|inf|(\d+(ms|[smhdwy]))+`

// withBool adds bool to a final comparison with a number, unless the query has a set operator.
func withBool(query string) string {
	code := stringOrComment.ReplaceAllStringFunc(query, func(text string) string { return strings.Repeat(" ", len(text)) })
	comparison := finalComparison.FindStringSubmatchIndex(code)
	if comparison == nil || setOperator.MatchString(code) {
		return query
	}
	operatorEnd := comparison[3]
	return query[:operatorEnd] + " bool " + strings.TrimSpace(query[operatorEnd:])
}
