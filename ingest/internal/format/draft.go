package format

import (
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// A Draft is a run, with the evidence about it that only its reader has.
type Draft struct {
	*schema.Run
	From *Output

	// OwnID is the id that the file gives the row, if any. Global marks one that
	// is meant to be unique beyond its file.
	OwnID  string
	Global bool
	// Declared is what the run says that it duplicates. It may also be a file or a key.
	Declared string
	// Supersedes holds the ids, or tails of ids, of the runs that this replaces.
	Supersedes []string

	// Extras holds the keys and columns that nothing read. See Unknown.
	Extras []Extra
	// Headings holds those above the run in a document, from the outermost.
	Headings []string

	// ColumnWorkload is the entry of a `columns` map that gave the run its lengths.
	ColumnWorkload *tree.Node

	// Expect lists the metrics, the settings and the "date" that this kind of
	// run should have. Those that do not apply to its workload are skipped.
	Expect []string
	// Partial lists what was recorded for only some of the run's cases.
	Partial []Coverage
	// Failures says in words which requests failed or are missing.
	Failures []string
	// Mismatches holds the stated figures that the file contradicts.
	Mismatches []Mismatch
	// Doubts holds the reasons why figures that can be true should not be ranked.
	Doubts []Doubt

	// PeakUsers bounds the requests that were in flight at once. It is 0 if unknown.
	PeakUsers int
	// SendDelay is the mean time, in seconds, that requests waited in the client after they were due.
	SendDelay float64
	// Reasoned marks replies that had reasoning. SkipsReasoning marks a tool that neither times nor counts it.
	Reasoned, SkipsReasoning bool
	// InRounds marks a run whose requests were sent in several rounds, so that its
	// users were idle at the end of each.
	InRounds bool
	// Pauses marks users that were meant to be idle at times, as between two turns.
	Pauses bool
	// Remote is where the model ran, if the server only passed its requests on.
	Remote Remote
	// HardwareStated marks a file whose machine was named by its author, and not observed.
	HardwareStated bool

	// Fingerprint summarises the run's measurements for duplicate detection.
	Fingerprint Fingerprint
}

// CaseSplitGaps is the case of gaps between chunks that were divided among the
// chunks' tokens.
const CaseSplitGaps = "split among tokens"

// A Doubt is a reason not to rank the metrics that it covers.
type Doubt struct {
	Reason string
	Covers func(*schema.Metric) bool
	// Unless lifts the doubt, by the run's final facts. It may be nil. Neither function may keep a draft, as drafts are copied.
	Unless func(*schema.Run) bool
	// Remedy replaces the advice to measure again.
	Remedy string
}

// A Fingerprint is equal for runs with equal times and rates. Digits and Figures
// say how much evidence such a match is.
type Fingerprint struct {
	Hash            uint64
	Digits, Figures int
	// Noise counts those of the digits that a steady machine does not repeat.
	Noise int
}

// Coverage says that a field was recorded for Have of Of cases.
type Coverage struct {
	Field    string
	Have, Of int
}

// MaxRequests bounds the single requests that a run keeps. A longer list is left
// out whole, as a part of it would mislead.
const MaxRequests = 1000

// ExpectSetup returns the Expect of a record that should have these metrics, and describe its setup.
func ExpectSetup(metrics ...string) []string {
	return slices.Concat(metrics, []string{"date", schema.SettingContext, schema.SettingKVType, schema.SettingGPUCount})
}
