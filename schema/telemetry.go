package schema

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
