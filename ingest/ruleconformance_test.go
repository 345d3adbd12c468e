package ingest_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/schema"
)

// voiding lists the rules whose findings bar their fields from rankings.
var voiding = []schema.Rule{schema.RuleInconsistent, schema.RuleCachedPrefill, schema.RuleDoubtful}

// computedFrom states, apart from the audit's own table, what a metric is computed from.
var computedFrom = map[string][]string{
	schema.DecodeTPS:        {schema.TPOT, schema.DecodeTime, schema.OutputTokens},
	schema.TPOT:             {schema.DecodeTPS, schema.OutputTokens},
	schema.PrefillTPS:       {schema.PrefillTime, schema.InputTokens},
	schema.RequestOutputTPS: {schema.E2E, schema.OutputTokens},
	schema.TotalOutputTPS:   {schema.OutputTokens, schema.WallTime},
	schema.TotalDecodeTPS:   {schema.OutputTokens},
	schema.TotalTokenTPS:    {schema.InputTokens, schema.OutputTokens, schema.WallTime},
	schema.RequestsPerS:     {schema.WallTime},
	schema.Energy:           {schema.Power, schema.OutputTokens, schema.TotalOutputTPS},
}

var asksForAnEdit = regexp.MustCompile(`(?i)\b(correct|edit|fix|change|blank|remove|delete|split|quote|fill)( (the|this|that|its))? (values?|cells?|rows?|tables?|figures?|file|run|it|them)\b`)

// findingsConform checks what must be true of the findings of every rule.
func findingsConform(t *testing.T, a loaded) {
	t.Helper()
	runs := map[string]*schema.Run{}
	for _, r := range a.Runs {
		runs[r.ID] = r
	}
	for _, f := range a.Findings {
		if f.Rule != schema.RuleUnmatched && !strings.HasSuffix(f.File, ".yaml") && asksForAnEdit.MatchString(f.Remedy) {
			t.Errorf("a remedy asks for the evidence to be edited: %+v", f)
		}
		if r := runs[f.Run]; r != nil && slices.Contains(voiding, f.Rule) {
			taintsItsFields(t, r, f)
		}
	}
}

func taintsItsFields(t *testing.T, r *schema.Run, f schema.Finding) {
	t.Helper()
	for _, m := range r.Metrics {
		void := slices.Contains(f.Fields, m.Name) || slices.ContainsFunc(computedFrom[m.Name], func(input string) bool { return slices.Contains(f.Fields, input) })
		// A doubt about the client's timing spares the server's.
		if spared := f.Rule == schema.RuleDoubtful && m.Clock == schema.ClockServer; void && m.Taint == "" && !spared {
			t.Errorf("%s: %s %s is not tainted, despite %+v", r.ID, m.Stat, m.Name, f)
		}
	}
}

// audited loads an archive, and checks it against the invariants.
func (f files) audited(t *testing.T) loaded {
	t.Helper()
	a := f.load(t)
	holdsInvariants(t, a)
	return a
}

func auditCase(t *testing.T, name string) loaded {
	t.Helper()
	a := loadDir(t, "testdata/audit/"+name)
	holdsInvariants(t, a)
	if found := a.errors(); len(found) > 0 {
		t.Errorf("errors: %+v", found)
	}
	return a
}

// untainted returns which of these metrics a run has that may be ranked.
func untainted(r *schema.Run, metrics ...string) (names []string) {
	for _, name := range metrics {
		if slices.ContainsFunc(r.Metrics, func(m schema.Metric) bool { return m.Name == name && m.Taint == "" }) {
			names = append(names, name)
		}
	}
	return names
}

// negated returns a text with a minus before a figure, if its line has it just once.
func negated(text string, m schema.Metric) (string, bool) {
	lines := strings.Split(text, "\n")
	var places []int
	for _, at := range regexp.MustCompile(`\d+(\.\d+)?`).FindAllStringIndex(lines[m.Line-1], -1) {
		v, _ := strconv.ParseFloat(lines[m.Line-1][at[0]:at[1]], 64)
		if v == m.Value || (!m.Derived && m.Formula != "" && strconv.FormatFloat(v/1000, 'g', 10, 64) == strconv.FormatFloat(m.Value, 'g', 10, 64)) {
			places = append(places, at[0])
		}
	}
	if len(places) != 1 {
		return "", false
	}
	lines[m.Line-1] = lines[m.Line-1][:places[0]] + "-" + lines[m.Line-1][places[0]:]
	return strings.Join(lines, "\n"), true
}

// Each time and rate of each fixture's first run is made negative in turn.
func TestAnImpossibleFigureCostsOnlyItself(t *testing.T) {
	tried := 0
	for _, format := range ingest.FormatNames() {
		for _, f := range fixtures(t, format) {
			whole := f.as(t, f.text)
			for _, m := range whole.Runs[0].Metrics {
				text, ok := negated(f.text, m)
				if !ok || m.Derived || !schema.Define(m.Name).Timed {
					continue
				}
				tried++
				t.Run(strings.Join([]string{format, f.name, m.Name, m.Stat, m.Case}, " "), func(t *testing.T) {
					costsOnlyItself(t, whole, f.as(t, text), m)
				})
			}
		}
	}
	if tried < 100 {
		t.Errorf("only %d figures were tried", tried)
	}
}

func costsOnlyItself(t *testing.T, whole, a loaded, m schema.Metric) {
	holdsInvariants(t, a)
	if len(a.Runs) != len(whole.Runs) || len(a.errors()) > 0 || a.Runs[0].Status != whole.Runs[0].Status {
		t.Fatalf("%d of %d runs, with %+v", len(a.Runs), len(whole.Runs), a.Findings)
	}
	if found := a.findings(schema.RuleInconsistent); len(found) == 0 || found[0].Level != schema.Warning {
		t.Errorf("no warning among %+v", a.Findings)
	}
	for _, kept := range a.Runs[0].Metrics {
		if kept.SameSamples(&m) && kept.Stat == m.Stat && kept.Taint == "" && kept.Pointer == m.Pointer {
			t.Errorf("%+v may be ranked", kept)
		}
	}
}
