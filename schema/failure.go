package schema

import (
	"cmp"
	"regexp"
)

// FailureCause is why a run failed.
type FailureCause string

// The causes of a failure.
const (
	OutOfMemory FailureCause = "out-of-memory"
	DeviceLost  FailureCause = "device-lost"
	LoadFailed  FailureCause = "failed-to-load"
	// OtherFailure is any other cause. The failure's Text says which.
	OtherFailure FailureCause = "other"
)

// A Failure says why a run failed or was cut off. Its zero value is no known cause.
type Failure struct {
	Cause FailureCause
	// Text is the source's own words, such as "OOM" or a line of a log.
	Text string
}

// failureCauses is in the order of precedence: a model that failed to load for
// lack of memory ran out of memory.
var failureCauses = []struct {
	cause   FailureCause
	label   string
	pattern *regexp.Regexp
}{
	{OutOfMemory, "out of memory", regexp.MustCompile(`(?i)\boom\b|out[ _-]?of[ _-]?(device|host)?[ _-]?memory|(failed|unable) to allocate|` +
		`bad_alloc|(cannot allocate|insufficient|requires more (system|gpu)|no available|not enough) memory`)},
	{DeviceLost, "device lost", regexp.MustCompile(`(?i)device[ _-]?lost|GPU Hang|fallen off the bus`)},
	{LoadFailed, "failed to load", regexp.MustCompile(`(?i)failed[ _-]to[ _-]load|error loading model`)},
}

// ParseFailure finds the cause that a source's words name. Empty text gives the
// zero Failure, and text that names no known cause an OtherFailure.
func ParseFailure(text string) Failure {
	if text == "" {
		return Failure{}
	}
	for _, c := range failureCauses {
		if c.pattern.MatchString(text) {
			return Failure{c.cause, text}
		}
	}
	return Failure{OtherFailure, text}
}

// String returns the cause in words, such as "out of memory", or the source's own
// words for another cause. It is empty for the zero Failure.
func (f Failure) String() string {
	for _, c := range failureCauses {
		if c.cause == f.Cause {
			return c.label
		}
	}
	return cmp.Or(f.Text, string(f.Cause))
}
