package ingest

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/grid"
)

// These match the names of unknown keys, in lower case with underscores.
var (
	// idName matches an id, the file that a run was saved in, and what a run gave.
	idName = regexp.MustCompile(`(^|_)(uuid|guid|pid|(run|request|req|job|trial|test|session|trace|task|result|bench|benchmark|sample)_?id)$|^id$|` +
		`^((out|output|result|log|raw|source|json|csv)_)?(file|filename|path|dir)$|` +
		`(^|_)(status|ok|success|errors?|exit_code|returncode|(finish|done|stop)_reason|response|reply|answer|output|completion|stdout|stderr|log)$`)
	// counterName matches a counter or a time, if the values have digits.
	counterName = regexp.MustCompile(`(^|_)(runs?|reps?|repeats?|repetitions?|trials?|iters?|iterations?|attempt|round|pass|sample|seq|index|idx|seed|port|` +
		`time|timestamp|date|datetime|at|started|finished|ended|created|start|end|epoch)(_?(no|nr|num|number|index|idx|utc))?$|^(i|no|nr|row)$`)
	// figureName matches a statistic or a unit, and limitName the setting that bounds such a figure.
	figureName = regexp.MustCompile(`(^|_)(avg|mean|median|std|stdev|stddev|peak|p\d\d|samples|total|used|elapsed|duration|latency|throughput|` +
		`ttft|tpot|itl|e2e|tps|speed|score|successful|succeeded|completed|failed|accepted|accept_rate)(_|$)|` +
		`_(ts|ns|us|ms|s|sec|secs|second|seconds|w|watts|j|c|[kmg]i?b|bytes|pct|percent|mhz)$`)
	limitName = regexp.MustCompile(`(^|_)(limit|cap|budget|size|timeout|target|version)(_|$)`)
	// countName matches a length, which is asked for if it is round, and otherwise counted.
	countName = regexp.MustCompile(`(^|_)(tokens|chars|words|(eval|token)_count)(_|$)`)
)

// stamp matches a UUID, a time since 1970, a time of day, and a numbered repeat such as "run 2".
var stamp = regexp.MustCompile(`(?i)^([0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|1\d{9}(\d{3})*(\.\d+)?|\d\d?:\d\d(:[\d.]+)?|` +
	`(run|rep|repeat|trial|round|pass|attempt|iter|iteration|take)[ _#-]*\d+( ?(/|of) ?\d+)?:?)$`)

// makesRepeats reports whether a key differs from run to run whatever the setup: an id, a counter, a time or
// a measurement. Values holds the distinct ones of so many runs. Where it is in doubt, runs stay apart.
func makesRepeats(name string, values []string, runs int) bool {
	all := func(holds func(string) bool) bool { // One odd cell in ten changes nothing.
		odd := 0
		for i := 0; i < len(values) && 10*odd <= len(values); i++ {
			if !holds(values[i]) {
				odd++
			}
		}
		return 10*odd <= len(values)
	}
	var repeats bool
	switch {
	case idName.MatchString(name):
		repeats = true
	case counterName.MatchString(name):
		repeats = all(func(value string) bool { return strings.ContainsAny(value, "0123456789") })
	case limitName.MatchString(name) || !all(grid.IsNumber):
	case figureName.MatchString(name):
		repeats = true
	case countName.MatchString(name):
		repeats = !all(isRound)
	default:
		repeats = looksMeasured(values, runs) || looksCounted(values)
	}
	return repeats || all(isStamp)
}

func isStamp(value string) bool { return stamp.MatchString(value) || format.Date(value).Value != "" }

// isRound reports whether a length is one that people ask for.
func isRound(value string) bool {
	n, _ := strconv.ParseFloat(value, 64) // What has a unit or a separator was typed, and gives 0.
	return math.Mod(n, 16) == 0 || math.Mod(n, 50) == 0
}

// People type a fraction with fewer digits than typedDigits, as in 0.85, and no more than
// mostTypedDigits, as in 24.04.
const typedDigits, mostTypedDigits = 3, 4

// looksMeasured reports whether some runs' numbers have a spread or more digits than
// people type, or are mostly different fractions.
func looksMeasured(values []string, runs int) bool {
	fractions := 0
	for _, value := range values {
		whole, fraction, _ := strings.Cut(value, ".")
		digits := len(strings.TrimLeft(whole+fraction, "-0"))
		switch {
		case strings.Contains(value, "±"):
			return true
		case strings.Trim(fraction, "0") == "":
		case digits > mostTypedDigits || len(fraction) >= mostTypedDigits && digits >= typedDigits:
			return true
		case digits >= typedDigits:
			fractions++
		}
	}
	return fractions > 2 && 2*fractions > runs
}

// A sweep over whole numbers may have mostOddNumbers that are neither small nor round, or
// else up to mostSteps sizes of step.
const mostOddNumbers, mostSteps = 3, 2

// looksCounted reports whether whole numbers are scattered as no sweep's are.
func looksCounted(values []string) bool {
	var numbers []int
	odd, steps := 0, map[int]bool{}
	for _, value := range values {
		if n, err := strconv.Atoi(value); err == nil && n > 16 {
			if numbers = append(numbers, n); n%2 != 0 && n%5 != 0 {
				odd++
			}
		}
	}
	slices.Sort(numbers)
	for i := 1; i < len(numbers); i++ {
		steps[numbers[i]-numbers[i-1]] = true
	}
	return odd > mostOddNumbers && len(steps) > mostSteps
}
