package health

import (
	"encoding/json"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzPrometheusReply(f *testing.F) {
	for _, result := range []string{
		`[{"metric":{"job":"a"},"value":[1,"1"]}]`, `[{"value":[1,"1"]},{"value":[1,"0"]}]`, `[{"value":[1,"NaN"]}]`, `[{"value":[1,"+Inf"]}]`,
		`[{"value":[1,"-0"]}]`, `[{"metric":{}}]`, `[{"value":[1]}]`, `[{"value":null}]`, `[null]`, `[1,"1"]`, `[1,"0"]`, `[1]`, "[]", "null", "",
	} {
		for _, kind := range []string{"vector", "scalar", "matrix"} {
			f.Add(kind, result, false)
			f.Add(kind, result, true)
		}
	}
	number := regexp.MustCompile(`"[-+]?[0-9.][^"]*"|\\u`)
	f.Fuzz(func(t *testing.T, kind, result string, bounded bool) {
		var reply prometheusReply
		reply.Data.ResultType, reply.Data.Result = kind, json.RawMessage(result)
		var check Prometheus
		if bounded {
			check.Max = new(5.0)
		}
		samples, err := reply.samples()
		if err != nil || check.judge(samples) != nil {
			return
		}
		require.NotEmpty(t, samples)
		assert.GreaterOrEqual(t, len(number.FindAllString(result, -1)), len(samples), "a value that is missing is not healthy")
		for _, sample := range samples {
			value := float64(sample.Value)
			assert.True(t, math.Abs(value) <= math.MaxFloat64 && (bounded && value <= 5 || !bounded && value != 0), value)
		}
	})
}

func FuzzPrometheusQuery(f *testing.F) {
	for _, query := range []string{
		"up == 1", "up==bool 1", "rate(x[1m]) >= -1.5e3\r\n", `up{job!="1"}`, "a > 1 and b > 2", "up", "",
		`up{a="or"} == 1 # or 2`,
	} {
		f.Add(query)
	}
	added := strings.NewReplacer("bool", "", "\ufeff", "")
	f.Fuzz(func(t *testing.T, text string) {
		query := (&Prometheus{Query: text}).query()
		assert.Equal(t, strings.Join(strings.Fields(added.Replace(text)), ""), strings.Join(strings.Fields(added.Replace(query)), ""))
		assert.Equal(t, strings.Count(query, "bool"), strings.Count((&Prometheus{Query: query}).query(), "bool"), "bool is added once")
		if !setOperator.MatchString(query) && !stringOrComment.MatchString(query) {
			assert.NotRegexp(t, `(==|!=|<|>) *[0-9]+$`, query)
		}
	})
}
