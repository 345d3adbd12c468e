package schema

import (
	"strings"

	"github.com/samber/lo"
)

// A Finding is something wrong with, or worth knowing about, a file or a run.
type Finding struct {
	Rule  Rule
	Level Level
	// Cause tells apart the kinds of finding of one rule, where a program must. It
	// is empty otherwise.
	Cause Cause
	// File is relative to the archive. Line is 0 where no line applies.
	File    string
	Pointer string
	Line    int
	// Run is the id of the run concerned, if any, and Related of others.
	Run     string
	Related []string
	// Fields names the metrics or setup facts concerned.
	Fields []string
	// Message says what is wrong, and Remedy what to do next.
	Message, Remedy string
	// Accepted is the owner's reason for accepting the finding. An accepted
	// finding fails nothing, and stays visible on the site.
	Accepted string
}

// Blocks reports whether the finding stops a site or an export from being
// written.
func (f *Finding) Blocks() bool {
	return f.Level == Error && f.Accepted == "" && f.Cause != CauseUnpublished &&
		(f.Rule == RuleUnreadable || f.Rule == RuleSchema || f.Rule == RuleSecret)
}

// Cause is a kind of finding within a rule. Programs test it, and never Message.
type Cause string

// The causes.
const (
	// CauseRepeated is a duplicate with the measurements of Related[0].
	CauseRepeated Cause = "repeated"
	// CauseSameID is a duplicate with the id of Related[0], and other measurements.
	CauseSameID Cause = "same-id"
	// CauseUnpublished is a credential in a file that holds no results, such as a
	// script. Nothing of that file is published, so it stops no site.
	CauseUnpublished Cause = "unpublished"
	// CauseEncoding is a file that needs a stated encoding.
	CauseEncoding Cause = "encoding"
	// CauseRepeatsDisagree is an outlier that lies far from Related[0], a repeat of its setup.
	CauseRepeatsDisagree Cause = "repeats-disagree"
	// CauseNotRecorded is missing telemetry whose Fields are wholly absent.
	CauseNotRecorded Cause = "not-recorded"
)

// Level is how much a finding weighs.
type Level string

// The levels.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Note    Level = "note"
)

// Rule names a check of the audit.
type Rule string

// The rules.
const (
	RuleUnreadable       Rule = "unreadable"
	RuleUnknownFormat    Rule = "unknown-format"
	RuleSchema           Rule = "schema"
	RuleSecret           Rule = "secret"
	RuleDuplicate        Rule = "duplicate"
	RuleMissingTelemetry Rule = "missing-telemetry"
	RuleMissingIdentity  Rule = "missing-identity"
	RuleInconsistent     Rule = "inconsistent"
	RuleCachedPrefill    Rule = "cached-prefill"
	RuleImplausible      Rule = "implausible"
	RuleDoubtful         Rule = "doubtful"
	RuleUnsteady         Rule = "unsteady"
	RuleIncomplete       Rule = "incomplete"
	RuleOutlier          Rule = "outlier"
	RuleRegression       Rule = "regression"
	RuleUnmatched        Rule = "unmatched"
	RuleEncoding         Rule = "encoding"
)

// A RuleInfo describes a rule in one sentence.
type RuleInfo struct {
	Rule Rule
	// Level is the highest level that the rule reports by default.
	Level   Level
	Meaning string
}

// Rules returns every rule, in the order that reports use.
func Rules() []RuleInfo {
	return []RuleInfo{
		{RuleUnreadable, Error, "The bytes do not parse, or pass a stated limit."},
		{RuleUnknownFormat, Error, "No reader knows the file."},
		{RuleSchema, Error, "A row or file breaks its JSON Schema, and is left out."},
		{RuleSecret, Error, "The file holds a credential."},
		{RuleDuplicate, Error, "The same measurement stands in the archive again, and counts once."},
		{RuleInconsistent, Warning, "A stated figure does not follow from the file's other figures."},
		{RuleCachedPrefill, Warning, "Most of the prompt came from cache, so prefill and latency say little."},
		{RuleImplausible, Warning, "Decode is faster than the memory bandwidth allows."},
		{RuleIncomplete, Warning, "Requests failed or are missing, or the file was cut off."},
		{RuleMissingIdentity, Warning, "The hardware or model is unknown, or too generic to group by."},
		{RuleMissingTelemetry, Warning, "Something that this kind of run should record is absent, or covers only some cases."},
		{RuleUnmatched, Warning, "An acceptance, path rule, sidecar or note refers to nothing in the archive."},
		{RuleDoubtful, Note, "The run shows something that may put a figure off by more than a tie, so it is not ranked."},
		{RuleUnsteady, Note, "The run had a cold start, a stall or a steady fall, so the figures that this spoils are not ranked."},
		{RuleOutlier, Note, "A figure lies far from those of its siblings."},
		{RuleRegression, Note, "The same setup was faster before."},
		{RuleEncoding, Note, "A table has bytes that do not decode, outside its names and figures."},
	}
}

// ByCause groups the findings that one remedy mends: those of one rule, level and cause,
// about the same fields. The groups are in the order of their first findings.
func ByCause(findings []*Finding) [][]*Finding {
	type key struct {
		rule           Rule
		level          Level
		cause          Cause
		fields, remedy string
	}
	return lo.PartitionBy(findings, func(f *Finding) key {
		k := key{f.Rule, f.Level, f.Cause, strings.Join(f.Fields, " "), f.Remedy}
		if f.Rule == RuleMissingTelemetry {
			k.fields = "" // Each run lacks its own selection of a few fields.
		}
		return k
	})
}
