package health

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/prometheus/common/model"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Prometheus passes when an instant query returns series and all their values
// are good: within Min and Max, or other than zero when neither is set.
type Prometheus struct {
	Endpoint
	Query string   `json:"query"`
	Min   *float64 `json:"min,omitempty"`
	Max   *float64 `json:"max,omitempty"`
	// MinSeries defaults to 1.
	MinSeries int `json:"min_series,omitzero"`
}

func (p *Prometheus) validate(path string) error {
	problems := []error{p.Endpoint.validate(path), invalid(path+".min_series", validCount(p.MinSeries))}
	if p.query() == "" {
		problems = append(problems, invalid(path+".query", errors.New("the query is empty")))
	}
	if p.Min != nil && p.Max != nil && *p.Min > *p.Max {
		problems = append(problems, invalid(path+".min", fmt.Errorf("%v is above max, which is %v", *p.Min, *p.Max)))
	}
	return errors.Join(problems...)
}

// query adds bool to a final comparison with a number. PromQL would otherwise
// hide the series that fail it, and "up == 1" would pass with one target of ten
// up. Bounds, min_series and set operators show that the filter is meant.
func (p *Prometheus) query() string {
	query := strings.TrimSpace(host.CleanScript(p.Query))
	if p.Min != nil || p.Max != nil || p.MinSeries > 0 {
		return query
	}
	return withBool(query)
}

func (p *Prometheus) newCheck(Dependencies) (Check, error) {
	fetcher, err := p.newFetcher(true)
	if err != nil {
		return nil, err
	}
	if !strings.HasSuffix(fetcher.url.Path, "/api/v1/query") {
		fetcher.url = fetcher.url.JoinPath("api/v1/query")
	}
	parameters := fetcher.url.Query()
	parameters.Set("query", p.query())
	fetcher.url.RawQuery = parameters.Encode()
	return &prometheusCheck{fetcher: fetcher, spec: p}, nil
}

type prometheusCheck struct {
	*fetcher
	spec *Prometheus
}

type prometheusReply struct {
	Status   string   `json:"status"`
	Error    string   `json:"error"`
	Warnings []string `json:"warnings"`
	Data     struct {
		ResultType string          `json:"resultType"`
		Result     json.RawMessage `json:"result"`
	} `json:"data"`
}

// hint matches the advice that Prometheus 3 returns in "infos", and that Thanos
// and older versions put among the warnings. Thanos' distributed mode adds a prefix.
var hint = regexp.MustCompile(`^(remote query warning[^"]*?: )*PromQL info: |^\d+ more info annotations omitted$`)

func (c *prometheusCheck) Probe(ctx context.Context) error {
	return c.get(ctx, func(response *http.Response) error {
		body, err := readBody(response)
		if err != nil {
			return err
		}
		var reply prometheusReply
		switch err := json.Unmarshal(body, &reply); {
		case reply.Status == "error":
			return fmt.Errorf("the query failed: %s", c.excerpt([]byte(reply.Error)))
		case err != nil || reply.Status != "success" || response.StatusCode != http.StatusOK:
			return fmt.Errorf("status %d, with no query result: %s", response.StatusCode, c.excerpt(body))
		}
		if warnings := slices.DeleteFunc(reply.Warnings, hint.MatchString); len(warnings) > 0 {
			return fmt.Errorf("the result may be partial: %s", c.excerpt([]byte(warnings[0])))
		}
		samples, err := reply.samples()
		if err != nil {
			return err
		}
		return c.spec.judge(samples)
	})
}

func (r prometheusReply) samples() ([]model.Sample, error) {
	switch r.Data.ResultType {
	case "vector":
		var series []json.RawMessage
		err := json.Unmarshal(r.Data.Result, &series)
		samples := make([]model.Sample, len(series))
		for i := 0; i < len(series) && err == nil; i++ {
			// A missing value would otherwise read as 0, which a max accepts.
			samples[i].Value = model.SampleValue(math.NaN())
			err = json.Unmarshal(series[i], &samples[i])
		}
		return samples, err
	case "scalar":
		var scalar model.Scalar
		err := json.Unmarshal(r.Data.Result, &scalar)
		return []model.Sample{{Value: scalar.Value}}, err
	default:
		return nil, fmt.Errorf("the query gives a %.20s: write one that gives an instant vector or a scalar", r.Data.ResultType)
	}
}

func (p *Prometheus) judge(samples []model.Sample) error {
	if want := max(p.MinSeries, 1); len(samples) < want {
		return fmt.Errorf("the query returned %d series, want at least %d", len(samples), want)
	}
	var bad []string
	for _, sample := range samples {
		if fault := p.fault(sample); fault != "" {
			bad = append(bad, fmt.Sprintf("%.200s is %s", sample.Metric, fault))
		}
	}
	switch {
	case len(bad) == 0:
		return nil
	case p.Min == nil && p.Max == nil:
		return fmt.Errorf("%s (each value of %#q must be a number other than 0)", step.Names(bad), p.query())
	default:
		return errors.New(step.Names(bad))
	}
}

func (p *Prometheus) fault(sample model.Sample) string {
	switch value := float64(sample.Value); {
	case sample.Histogram != nil:
		return "a histogram"
	case math.IsNaN(value) || math.IsInf(value, 0), p.Min == nil && p.Max == nil && value == 0:
		return sample.Value.String()
	case p.Min != nil && value < *p.Min:
		return fmt.Sprintf("%v (min %v)", value, *p.Min)
	case p.Max != nil && value > *p.Max:
		return fmt.Sprintf("%v (max %v)", value, *p.Max)
	default:
		return ""
	}
}
