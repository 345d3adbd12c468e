package suggest

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// A question is written as a comment: one line that asks, and lines that show what is meant.
type question struct {
	text    string
	details []string
}

// maxDetails bounds the files or rules that one question lists.
const maxDetails = 5

func (a *analysis) ask(text string, details ...string) {
	if !slices.ContainsFunc(a.questions, func(q question) bool { return q.text == text }) {
		a.questions = append(a.questions, question{text, indent(details, 2)})
	}
}

// askForRule asks for a fact about some files, with rules to fill in that fit no other result.
func (a *analysis) askForRule(text string, ids []string, fact string) {
	asked, mixed := lo.Keyify(ids), map[string]bool{}
	for _, other := range a.archive.Files {
		if id := layout.ID(other.Path); !lo.HasKey(asked, id) {
			for dir := id; dir != "."; mixed[dir] = true {
				dir = path.Dir(dir)
			}
		}
	}
	// Each file goes with the outermost of its folders that holds no other result.
	groups := lo.PartitionBy(ids, func(id string) string {
		for id != "." && !mixed[path.Dir(id)] {
			id = path.Dir(id)
		}
		return id
	})
	a.ask(text+" Fill in under paths:", firstFew(lo.Map(groups, func(ids []string, _ int) string {
		return ruleToFillIn(lo.Ternary(mixed[path.Dir(ids[0])], onlyFile(ids[0]), commonFolder(ids)), fact)
	}))...)
}

func ruleToFillIn(match, fact string) string {
	return "- {match: " + strconv.Quote(match) + ", " + fact + "}"
}

func firstFew(lines []string) []string {
	if len(lines) > maxDetails {
		return append(slices.Clone(lines[:maxDetails-1]), fmt.Sprintf("and %d more", len(lines)-maxDetails+1))
	}
	return lines
}

// askForIdentity asks for the machines, models and engines that are still unknown.
// A file in which only some runs lack one needs a sidecar, as a rule would overrule the others.
func (a *analysis) askForIdentity() {
	for _, name := range []string{schema.FieldHardware, schema.FieldModel, schema.FieldEngine} {
		unknown := func(r *schema.Run) bool { return field(name).Text(r) == "" || field(name).Fact(r).Generic }
		if ids := lo.FilterMap(a.files, func(f *file, _ int) (string, bool) { return f.id, lo.EveryBy(f.runs, unknown) }); len(ids) > 0 {
			a.askForRule("Which "+strings.ToLower(field(name).Label)+" did these runs use?", ids, name+": NAME")
		}
	}
}

// askForLengths asks for the lengths that keep the tables of several files from being compared.
func (a *analysis) askForLengths() {
	for _, name := range []string{schema.FieldInputTokens, schema.FieldOutputTokens} {
		unstated := func(r *schema.Run) bool {
			return r.Source.Format == "table" && field(name).Text(r) == "" && compare.WorkloadOf(r).Scope != ""
		}
		if ids := lo.FilterMap(a.files, func(f *file, _ int) (string, bool) { return f.id, lo.EveryBy(f.runs, unstated) }); len(ids) > 1 {
			a.askForRule("Tables without "+name+" are compared only within their file. Did these all use one length?", ids, "workload: {"+name+": COUNT}")
		}
	}
}

// askAboutMachines asks whether names with the same kind of GPU are one machine.
func (a *analysis) askAboutMachines() {
	// Runs over RPC have devices of a second kind, and are another machine in any case.
	kinds := func(r *schema.Run) string {
		return strings.Join(lo.Map(r.Devices, func(d schema.Device, _ int) string { return d.Kind }), " + ")
	}
	for _, runs := range lo.PartitionBy(lo.Reject(a.toolNamed(), func(r *schema.Run, _ int) bool { return r.Hardware.Generic }), kinds) {
		if machines := lo.Uniq(lo.Map(runs, func(r *schema.Run, _ int) string { return r.Hardware.Value })); len(machines) > 1 {
			a.ask("Are these machines with "+kinds(runs[0])+" one? If so, give them one name under aliases, hardware:", firstFew(machines)...)
		}
	}
}

// offerTargets shows the key `targets` to the owner of load sweeps, with a statistic that they record.
func (a *analysis) offerTargets() {
	loadTest := func(r *schema.Run) bool {
		return lo.FromPtr(r.Workload.Rate) > 0 || lo.FromPtr(r.Workload.Concurrency) > 1
	}
	if len(a.archive.Targets) > 0 || !slices.ContainsFunc(a.runs(), loadTest) {
		return
	}
	sweeps := compare.Sweeps(compare.Results(a.runs()))
	for _, stat := range []string{"p95", "p99", "p90", "median", "mean"} {
		m := compare.Measure{Metric: schema.TTFT, Stat: stat}
		if slices.ContainsFunc(sweeps, func(s *compare.Sweep) bool { return s.Results[0].Value(m) != nil }) {
			a.questions = append(a.questions, question{
				"Some setups were measured under several loads. To see the load that each bears, enable this with your own limit in seconds:",
				[]string{fmt.Sprintf(`targets: ["%s.%s<=2"]`, m.Metric, m.Stat)},
			})
			return
		}
	}
}
