package telemetry

import (
	"path"
	"regexp"
	"strings"
)

// Stem returns a path without its extension, and without .gz.
func Stem(file string) string {
	file = strings.TrimSuffix(file, ".gz")
	return strings.TrimSuffix(file, path.Ext(file))
}

const logWords = `(telemetry|gpus?|power|nvidia|nvsmi|smi|dmon|monitor|metrics|stats|samples|log)`

var (
	logSuffix = regexp.MustCompile(`(?i)([-_. ]+` + logWords + `)+$`)
	logPrefix = regexp.MustCompile(`(?i)^(` + logWords + `[-_. ]+)+`)
)

// An Index finds the log of a result file.
type Index struct {
	// byDir lists the logs' names, and byStem has each log under the stems of the results
	// that it belongs to.
	byDir  map[string][]string
	byStem map[string]string
}

// NewIndex indexes the paths of logs. Of two with one stem, the first is linked.
func NewIndex(logs []string) *Index {
	x := &Index{map[string][]string{}, map[string]string{}}
	for _, log := range logs {
		dir, name := path.Dir(log), Stem(path.Base(log))
		x.byDir[dir] = append(x.byDir[dir], path.Base(log))
		for _, stem := range []string{name, logSuffix.ReplaceAllString(name, ""), logPrefix.ReplaceAllString(name, "")} {
			if key := path.Join(dir, stem); x.byStem[key] == "" {
				x.byStem[key] = log
			}
		}
	}
	return x
}

// SameStem returns the log that is named after a result: run.csv, run-telemetry.csv or
// gpu_run.csv for run.json.
func (x *Index) SameStem(result string) string { return x.byStem[Stem(result)] }

// Find returns the log that a pattern names, relative to the result's folder, or "".
// A * that starts the name stands for the first words of the result's name, and any
// other for its last words. The longest fit wins.
func (x *Index) Find(result, pattern string) string {
	dir, stem := path.Join(path.Dir(result), path.Dir(pattern)), Stem(path.Base(result))
	before, after, wild := strings.Cut(path.Base(pattern), "*")
	best := ""
	for _, name := range x.byDir[dir] {
		rest, starts := strings.CutPrefix(name, before)
		part, ends := strings.CutSuffix(rest, after)
		if starts && ends && len(name) > len(best) && (wild && hasWords(stem, part, before == "") || !wild && part == "") {
			best = name
		}
	}
	if best == "" {
		return ""
	}
	return path.Join(dir, best)
}

// hasWords reports whether a stem starts, or else ends, with whole words.
func hasWords(stem, words string, atStart bool) bool {
	if atStart {
		rest, ok := strings.CutPrefix(stem, words)
		return ok && words != "" && (rest == "" || strings.ContainsAny(rest[:1], "-_ ") || rest[0] == '.' && !startsWithDigit(rest[1:]))
	}
	rest, ok := strings.CutSuffix(stem, words)
	return ok && words != "" && (rest == "" || strings.ContainsAny(rest[len(rest)-1:], "-_ "))
}

func startsWithDigit(s string) bool { return s != "" && s[0] >= '0' && s[0] <= '9' }

// Pattern returns what would link a log to some of the results in its folder, or "".
func (x *Index) Pattern(log string, results []string) string {
	name := path.Base(log)
	stem := Stem(name)
	head, tail := logSuffix.ReplaceAllString(stem, ""), logPrefix.ReplaceAllString(stem, "")
	for _, result := range results {
		switch own := Stem(path.Base(result)); {
		case hasWords(own, head, true):
			return "*" + name[len(head):]
		case tail != stem && hasWords(own, tail, false):
			return stem[:len(stem)-len(tail)] + "*" + name[len(stem):]
		}
	}
	if len(x.byDir[path.Dir(log)]) == 1 && len(results) > 0 {
		return name
	}
	return ""
}
