// Package schema is the vocabulary that every stage of benchbook shares: runs,
// metrics, findings, the metric catalogue and the JSON Schemas of all inputs.
// It imports no other package of this module.
//
// Unknown is the zero value of a string and nil for a number that may be zero.
// A metric that was not recorded is absent.
package schema

import (
	"strings"

	"github.com/samber/lo"
)

// A Run is one setup under one workload.
type Run struct {
	// ID is the file's path below results/, a slash, and Key.
	ID string
	// Key is the run's own id in its file, else its number there, from 1.
	Key string
	// Label is what the publisher calls the run, if anything.
	Label  string
	Source Source
	// Owner is equal for runs whose files credit the same publisher, and 0 without one.
	Owner int

	Setup
	Workload Workload
	// SweepInput and SweepOutput are the typical lengths of the sweep over load that
	// the run is part of, where its own measured ones would split it off. Otherwise 0.
	SweepInput, SweepOutput int

	// Date is RFC 3339, without a zone where the source has none, or a bare
	// day. Dates sort as strings.
	Date Fact

	// Stated holds the source of each field that the run's file did not give.
	// See SourceOf.
	Stated []Statement

	Status Status
	// StatusText is the publisher's own word for the status.
	StatusText string
	// Failure is why the run failed or was cut off, where that is known.
	Failure Failure

	// Study is the ID of the run's study, and Arm the run's arm in it.
	Study, Arm string

	Metrics []Metric
	// Derived holds the figures that also need the catalogue or the owner's prices.
	Derived []Metric
	// Bandwidth is nil for a run without a decode figure.
	Bandwidth *Bandwidth

	// ServerCommand and BenchmarkCommand have words where the run's files hold them.
	ServerCommand, BenchmarkCommand Command

	Requests []Request
	Gates    []Gate
	Details  []Detail
	Notes    []string

	// DuplicateOf, SupersededBy and Remeasures are run ids. Remeasures may name
	// a run that has since left the archive.
	DuplicateOf, SupersededBy, Remeasures string

	// Forms lists the other files' runs that hold this same test, such as its log.
	// Each of those has OtherForm and DuplicateOf set, and is not listed.
	Forms     []Form
	OtherForm bool

	// Telemetry is the run's log of GPU samples, or nil.
	Telemetry *Telemetry
}

// A Command is a command line, as it may be published.
type Command struct {
	Words []string
	// Without lists the flags that were left out, as their values were private.
	Without []string
}

// Source is the place that something was read from.
type Source struct {
	// File is relative to the archive, with forward slashes.
	File   string
	Format string
	// Pointer is a JSON Pointer, empty for a whole file. JSON lines, tables and
	// console blocks count as an array of rows.
	Pointer string
	Line    int
}

// A Form is a run that holds the same test as another, as it was saved in another file.
type Form struct {
	ID     string
	Source Source
}

// Status tells whether a run's requests ran. A failed quality gate is a Gate.
type Status string

// The statuses of a run.
const (
	Complete Status = "complete"
	Partial  Status = "partial"
	Failed   Status = "failed"
	Probe    Status = "probe"
	Reported Status = "reported"
)

// Counts reports whether the run may take part in rankings at all.
func (r *Run) Counts() bool {
	return r.Status == Complete && r.DuplicateOf == "" && r.SupersededBy == ""
}

// FileID returns the path of the run's file below results/.
func (r *Run) FileID() string { return strings.TrimPrefix(r.Source.File, "results/") }

// Day returns the run's date without its time, or "".
func (r *Run) Day() string {
	day, _, _ := strings.Cut(r.Date.Value, "T")
	return day
}

// Metric returns the leading whole-run figure of that name, or nil. Readers put
// the figure that a run is known by, usually the median, before the others.
func (r *Run) Metric(name string) *Metric {
	for i := range r.Metrics {
		if m := &r.Metrics[i]; m.Case == "" && m.Name == name {
			return m
		}
	}
	return nil
}

// DerivedMetric returns the figure of that name in Run.Derived, or nil.
func (r *Run) DerivedMetric(name string) *Metric {
	for i := range r.Derived {
		if r.Derived[i].Name == name {
			return &r.Derived[i]
		}
	}
	return nil
}

// Has reports whether the run has a figure of that name, for the whole run or a case.
func (r *Run) Has(metric string) bool {
	for i := range r.Metrics {
		if r.Metrics[i].Name == metric {
			return true
		}
	}
	return false
}

// A Request is the timing of one request, on the client's clock.
type Request struct {
	// StartS is seconds after the run began.
	StartS, TTFTS, E2ES, DecodeTPS          *float64
	InputTokens, OutputTokens, CachedTokens *int
	// ChecksPassed of ChecksTotal quality checks held; both are 0 without checks.
	ChecksPassed, ChecksTotal int
	// Label is the source's own name for the request, such as "user 4".
	Label   string
	Failed  bool
	Pointer string
}

// A Gate is a pass-or-fail condition that the publisher set for a run.
type Gate struct {
	Name, Observed string
	Met            bool
	Pointer        string
}

// FailedGates counts the run's gates that it did not meet.
func (r *Run) FailedGates() int {
	return lo.CountBy(r.Gates, func(g Gate) bool { return !g.Met })
}

// A Detail is a recorded fact that is shown, but neither ranked nor compared.
type Detail struct {
	Name, Value, Pointer string
}

// Telemetry is a run's link to a log of GPU samples. The figures that it gives are
// among the run's metrics, and have its File.
type Telemetry struct {
	// File is relative to the archive.
	File          string
	Samples, GPUs int
	// Seconds is the time that the log covers, or 0 if it has no clock.
	Seconds float64
	// Runs counts the runs that share the log. Without a Caveat, it was split among them.
	Runs int
	// Caveat says why the figures are not those of this run alone. They then have
	// the case CaseWholeLog, and are not ranked.
	Caveat string
}

// CaseWholeLog is the Case of a figure that covers a telemetry log, and not one run.
const CaseWholeLog = "whole log"
