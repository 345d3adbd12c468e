package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/estimate"
	"github.com/benchbook/benchbook/internal/export"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// Unless it is verbose, Explain shows this many runs in full, or else this many with a line each.
const explainedInFull, explainedInBrief = 2, 30

// Explain writes whether the numbers of some of an archive's runs are normal, as "text", "markdown" or "json".
func Explain(w io.Writer, archive *schema.Archive, runs []*schema.Run, verbose bool, format string) error {
	d := newDocument(format)
	switch {
	case format == "json":
		return explainJSON(w, explain(archive, runs))
	case d.markdown || verbose || len(runs) <= explainedInFull:
		for _, e := range explain(archive, runs) {
			e.addTo(d)
		}
	default:
		total := plain.Count(len(runs), "run")
		if len(runs) > explainedInBrief {
			runs, total = runs[:explainedInBrief], fmt.Sprintf("%s, of which these are the first %d", total, explainedInBrief)
		}
		d.paragraph(lo.Map(explain(archive, runs), explanation.brief)...)
		d.paragraph("The file has " + total + "; --verbose explains each in full.")
	}
	return d.write(w)
}

type explanation struct {
	Run      *schema.Run
	Findings []schema.Finding
	// Position is nil for a run whose result has no figure.
	Position *compare.Position
	// Expected is what the other results suggest for the figure that the run is known by.
	Expected estimate.Estimate
}

func explain(archive *schema.Archive, runs []*schema.Run) []explanation {
	results := compare.Results(archive.Runs)
	positions, estimator := compare.Positions(results), estimate.New(archive, results)
	// A finding without a run is about all runs of its file.
	about := lo.GroupBy(archive.Findings, func(f schema.Finding) string { return cmp.Or(f.Run, f.File) })
	return lo.Map(runs, func(r *schema.Run, _ int) explanation {
		return explanation{r, slices.Concat(about[r.ID], about[r.Source.File]), positions[r], estimator.Expected(r)}
	})
}

// A topic is one part of an explanation.
type topic struct {
	label string
	lines []string
}

func (e explanation) topics() []topic {
	r := e.Run
	accelerator := r.Accelerator.String()
	if r.Accelerator.Value == r.Hardware.Value {
		accelerator = ""
	}
	setup := show.Join(" · ", show.Title(r), accelerator, show.Engine(r), r.Day())
	settings := lo.Map(flags.Chosen(r), func(s schema.Setting, _ int) string { return s.Name + "=" + s.Value })
	audit := lo.Map(e.Findings, func(f schema.Finding, _ int) string {
		level := string(f.Level)
		if f.Accepted != "" {
			level = "accepted"
		}
		return fmt.Sprintf("%s: %s [%s]", level, f.Message, f.Rule)
	})
	if len(audit) == 0 {
		audit = []string{"Nothing found."}
	}
	measured := []string{show.Join(" · ", compare.WorkloadOf(r).String(), compare.Exclusion(r), r.Failure.String())}
	for _, m := range leadingFigures(r) {
		text := show.Join(", ", figure(m), show.Basis(m))
		if mark := show.Speculation(compare.Entry{Run: r, Metric: m}); mark != "" {
			text += ", with " + mark
		}
		if m.Taint != "" {
			text += ", not ranked: " + string(m.Taint)
		}
		measured = append(measured, text)
	}
	topics := []topic{
		{"Setup", []string{setup, strings.Join(settings, " ")}},
		{"Measured", measured},
		{"Audit", audit},
		{"Expected", []string{show.Normal(r, e.Expected).String(), show.Grounds(e.Expected)}},
		{"Limit", append([]string{show.Limit(r).String()}, show.LimitInputs(r.Bandwidth)...)},
		{"Standing", []string{show.Position(r, e.Position).String()}},
		{"Ahead", lo.Map(show.Ahead(e.Position), func(s show.Sentence, _ int) string { return s.String() })},
	}
	for _, c := range flags.Commands(r) {
		topics = append(topics, topic{c.Role, []string{c.Line, c.Note}})
	}
	return topics
}

// longestLine is generous, as a command that is cut short would not run.
const longestLine = 2000

// addTo lists the topics that have anything to say. All text is set as code, as it may come from the archive.
func (e explanation) addTo(d *document) {
	heading, label, indent, limit := "%s", "  %-9s ", 12, math.MaxInt
	if d.markdown {
		heading, label, indent, limit = "### %s\n", "- **%s:** ", 2, longestLine
	}
	code := func(line string, _ int) string { return d.code(plain.Shorten(line, limit)) }
	lines := []string{fmt.Sprintf(heading, code(e.Run.ID, 0))}
	for _, t := range e.topics() {
		if text := d.item(indent, lo.Map(t.lines, code)...); text != "" {
			lines = append(lines, fmt.Sprintf(label, t.label)+text)
		}
	}
	d.add(lines...)
}

// brief puts an explanation in one line.
func (e explanation) brief(_ int) string {
	r, rules := e.Run, lo.Uniq(lo.Map(e.Findings, func(f schema.Finding, _ int) string { return string(f.Rule) }))
	parts := []string{compare.WorkloadOf(r).String(), Figures(r), show.Usual(r, e.Expected)}
	if share := show.Share(r, compare.Measure{Metric: schema.DecodeTPS}.Of(r)); share != "" {
		parts = append(parts, share+" of the limit")
	}
	if p := e.Position; p != nil && p.Overall.Of > 1 && r.Counts() {
		parts = append(parts, fmt.Sprintf("#%d of %d", p.Overall.Place, p.Overall.Of))
	}
	return r.ID + ": " + show.Join("; ", append(parts, strings.Join(rules, ", "))...)
}

// explainJSON writes explanations for programs. What is unknown is null.
func explainJSON(w io.Writer, list []explanation) error {
	type ahead struct {
		Run         string  `json:"run"`
		Value       float64 `json:"value"`
		Differences string  `json:"differences"`
	}
	type command struct {
		Role    string  `json:"role"`
		Line    string  `json:"line"`
		Rebuilt bool    `json:"rebuilt"`
		Note    *string `json:"note"`
	}
	type entry struct {
		Run       string         `json:"run"`
		Setup     string         `json:"setup"`
		Workload  string         `json:"workload"`
		Status    schema.Status  `json:"status"`
		Metric    *string        `json:"metric"`
		Value     *float64       `json:"value"`
		Findings  []jsonFinding  `json:"findings"`
		Bandwidth jsontext.Value `json:"bandwidth"`
		Missing   *string        `json:"bandwidth_missing"`
		Estimate  *jsonEstimate  `json:"estimate"`
		Normal    *string        `json:"normal"`
		Rank      *int           `json:"rank"`
		Of        *int           `json:"of"`
		Ahead     []ahead        `json:"ahead"`
		Verdict   string         `json:"verdict"`
		Commands  []command      `json:"commands"`
	}
	var entries []entry
	for _, e := range list {
		r := e.Run
		out := entry{
			Run: r.ID, Setup: show.Title(r), Workload: compare.WorkloadOf(r).String(), Status: r.Status,
			Findings:  lo.Map(e.Findings, findingData),
			Bandwidth: export.Bandwidth(r), Missing: orNull(lo.FromPtr(r.Bandwidth).Missing),
			Verdict: show.Normal(r, e.Expected).Then(show.Limit(r)).Then(show.Position(r, e.Position)).String(),
		}
		if x := e.Expected; x.Method != "" {
			out.Estimate, out.Normal = newJSONEstimate(x, x.Like.Metric.Name), new(show.Usual(r, x))
		}
		for _, c := range flags.Commands(r) {
			out.Commands = append(out.Commands, command{strings.ToLower(c.Role), c.Line, c.Rebuilt, orNull(c.Note)})
		}
		if m := compare.Headline(r); m != nil {
			out.Metric, out.Value = &m.Name, &m.Value
		}
		if p := e.Position; p != nil && r.Counts() {
			out.Rank, out.Of = orNull(p.Overall.Place), orNull(p.Overall.Of)
			out.Ahead = lo.Map(p.Ahead, func(v *compare.Value, _ int) ahead {
				return ahead{v.Run.ID, v.Metric.Value, show.Differences(p.Run, v.Run)}
			})
		}
		entries = append(entries, out)
	}
	return writeJSON(w, &map[string][]entry{"runs": entries})
}
