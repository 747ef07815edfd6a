package step

import "cmp"

// Findings are a preflight as data. No list in them is nil.
type Findings struct {
	CanFinish bool      `json:"can_finish"`
	Blockers  []Finding `json:"blockers"`
	Warnings  []Finding `json:"warnings"`
}

// Finding is a blocker or a warning.
type Finding struct {
	Kind    string   `json:"kind"`
	Summary string   `json:"summary"`
	Detail  string   `json:"detail"`
	Objects []string `json:"objects"`
}

// NewFindings takes each Failure in err for a blocker, and fails if err holds anything else. kind serves those that have none.
func NewFindings(warnings []Warning, err error, kind string) (Findings, error) {
	findings := Findings{CanFinish: err == nil, Blockers: []Finding{}, Warnings: []Finding{}}
	for _, failure := range Failures(err, "") {
		if failure.Summary == "" {
			return findings, err
		}
		findings.Blockers = append(findings.Blockers, Finding{cmp.Or(failure.Kind, kind), failure.Summary, failure.Detail(), append([]string{}, failure.Objects...)})
	}
	for _, warning := range warnings {
		findings.Warnings = append(findings.Warnings, Finding{cmp.Or(warning.Kind, kind), warning.Summary, warning.Detail, append([]string{}, warning.Objects...)})
	}
	return findings, nil
}
