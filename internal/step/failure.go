package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Failure is a final verdict: trying again in this run cannot mend it. So nothing
// retries it, and it fails a plan, where any other error is only a warning.
//
// It may be wrapped like any error, and several may be joined; each is shown on its own.
type Failure struct {
	// Summary names the unit and what cannot be done: "Node w3 cannot be drained".
	Summary string
	// Cause says why.
	Cause error
	// Remedy is the next move, as a sentence.
	Remedy string
	// Held lists what stays out of its normal state: "w3 is cordoned".
	Held []string
	// Attribute is the dotted path of the input at fault, when one is.
	Attribute string
	// Mendable means that an earlier step could remove the cause. A plan in which one is still to run only warns of it.
	Mendable bool
	// Kind and Objects (optional) say for programs what sort of obstacle it is, and what it touches.
	Kind    string
	Objects []string
}

const (
	// Paused starts the summary of every Failure that is no fault.
	Paused = "Paused"
	// KindApproval is that of a pause whose one object is the ID that would end it.
	KindApproval = "approval"
	// KindDenied is that of a changed host key, a refused login, a refused sudo, or a way to a host that cannot be taken.
	KindDenied = "denied"
)

// Outcome is "succeeded", "failed", or "paused" if err holds pauses and nothing else.
func Outcome(err error) string {
	switch {
	case err == nil:
		return "succeeded"
	case slices.ContainsFunc(Failures(err, ""), func(failure *Failure) bool { return !strings.HasPrefix(failure.Summary, Paused) }):
		return "failed"
	}
	return "paused"
}

// Invalid reports bad input at a dotted attribute path.
func Invalid(attribute string, cause error) error {
	return &Failure{Summary: "Invalid " + attribute, Cause: cause, Attribute: attribute}
}

func (f *Failure) Error() string {
	if detail := f.Detail(); detail != "" {
		return f.Summary + ": " + detail
	}
	return f.Summary
}

func (f *Failure) Unwrap() error { return f.Cause }

// Detail is everything but the summary.
func (f *Failure) Detail() string {
	var lines []string
	if f.Cause != nil {
		lines = append(lines, sentence(f.Cause.Error()))
	}
	if f.Remedy != "" {
		lines = append(lines, f.Remedy)
	}
	if len(f.Held) > 0 {
		lines = append(lines, "Still held: "+strings.Join(f.Held, "; ")+".")
	}
	return strings.Join(lines, "\n")
}

// Failures splits err into one Failure for each joined error. An error that
// holds no Failure becomes the cause of one with the given summary.
func Failures(err error, summary string) []*Failure {
	if err == nil {
		return nil
	}
	if !IsFailure(err) {
		return []*Failure{{Summary: summary, Cause: err}}
	}
	switch e := err.(type) { //nolint:errorlint // This is the walk down the chain.
	case *Failure:
		return []*Failure{e}
	case interface{ Unwrap() []error }:
		var all []*Failure
		for _, part := range e.Unwrap() {
			all = append(all, Failures(part, summary)...)
		}
		return all
	default:
		inner := errors.Unwrap(err)
		all := Failures(inner, summary)
		if added, ok := strings.CutSuffix(err.Error(), ": "+inner.Error()); ok {
			for i, failure := range all {
				all[i] = failure.within(added)
			}
		}
		return all
	}
}

// within is a copy whose cause starts with what a wrapper added, which may be all that names the unit.
func (f *Failure) within(added string) *Failure {
	told := *f
	told.Cause = errors.New(added)
	if f.Cause != nil {
		told.Cause = fmt.Errorf("%s: %w", added, f.Cause)
	}
	return &told
}

// OfUnit ends the work on a unit, such as "Node w3", with Failures that all name
// it. failed follows the unit in a summary, and remedy serves where there is none.
func OfUnit(kind, name, failed string, err error, remedy string) error {
	if errors.Is(err, context.Canceled) {
		failed, remedy = "was interrupted", "Apply again to carry on."
	}
	summary := kind + " " + name + " " + failed
	var named []error
	for _, failure := range Failures(err, summary) {
		if !slices.Contains(strings.Fields(failure.Summary), name) {
			failure = failure.within(failure.Summary)
			failure.Summary = summary
		}
		named = append(named, failure)
	}
	return Conclude(errors.Join(named...), summary, remedy)
}

// Denials is the part of err that has KindDenied, or nil.
func Denials(err error) error {
	var denials []error
	for _, failure := range Failures(err, "") {
		if failure.Kind == KindDenied {
			denials = append(denials, failure)
		}
	}
	return errors.Join(denials...)
}

// Uncertain has the words of err, and is no Failure. It is for a plan that cannot tell whether the fault will matter.
// Denials are the exception, and are kept as they are: no host that is down or not yet made gives one.
func Uncertain(err error) error { return cmp.Or(Denials(err), errors.New(err.Error())) }

// WithHeld is err as Failures, of which the last also says what stays out of its normal state.
func WithHeld(err error, summary string, held []string) error {
	failures := Failures(err, summary)
	joined := make([]error, len(failures))
	for i, failure := range failures {
		if i == len(failures)-1 {
			last := *failure
			last.Held = slices.Concat(last.Held, slices.DeleteFunc(slices.Clone(held), func(hold string) bool { return slices.Contains(last.Held, hold) }))
			failure = &last
		}
		joined[i] = failure
	}
	return errors.Join(joined...)
}

// WithNote adds a paragraph to the cause of err's first Failure.
func WithNote(err error, note string) error {
	var joined []error
	for i, failure := range Failures(err, "The step failed") {
		if own := *failure; i == 0 && note != "" {
			own.Cause = errors.Join(own.Cause, errors.New(note))
			failure = &own
		}
		joined = append(joined, failure)
	}
	return errors.Join(joined...)
}

// IsFailure reports whether err holds a Failure.
func IsFailure(err error) bool {
	var failure *Failure
	return errors.As(err, &failure)
}

// sentence ends a one-line text with a full stop. It leaves the first letter
// alone, which often belongs to a name.
func sentence(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasSuffix(text, ".") || strings.Contains(text, "\n") {
		return text
	}
	return text + "."
}

// Conclude makes err final. The summary and the remedy serve each part that lacks its own.
func Conclude(err error, summary, remedy string) error {
	var all []error
	for _, failure := range Failures(err, summary) {
		own := *failure
		own.Remedy = cmp.Or(own.Remedy, remedy)
		all = append(all, &own)
	}
	return errors.Join(all...)
}
