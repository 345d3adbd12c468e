package gaps

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// ExampleURL stands in commands for the address of the user's server.
const ExampleURL = "http://localhost:8080"

// The lengths that are measured where nobody names any.
const (
	DefaultInputTokens  = 512
	DefaultOutputTokens = 128
)

// Command returns the shell command that answers a run's gap, or "" for a run that is not
// text generation. It names the hardware and the facts that the owner stated, which put
// the new run beside the old one, and default lengths where the run's are unknown.
func Command(run *schema.Run) string {
	if run.Workload.Task != schema.TextGeneration {
		return ""
	}
	if needsItsTool(run) {
		return "benchbook add FILE --supersedes=" + plain.ShellQuote(run.ID)
	}
	words := Flags(run, Stated(run))
	if named(run.Hardware) {
		words = append(words, "--hardware", run.Hardware.Value)
	}
	input, output := Lengths(run)
	if input == nil {
		words = append(words, "--input-tokens", strconv.Itoa(DefaultInputTokens))
	}
	if output == nil {
		words = append(words, "--output-tokens", strconv.Itoa(DefaultOutputTokens))
	}
	if depth := compare.WorkloadOf(run).Depth; depth > 0 {
		words = append(words, "--depth", strconv.Itoa(depth))
	}
	return remeasure(run, words)
}

// needsItsTool reports a crash that the runner cannot repeat. Another test would not show
// whether it is cured.
func needsItsTool(r *schema.Run) bool {
	if r.Status != schema.Failed || r.Failure == (schema.Failure{}) || r.Source.Format == record.Name {
		return false
	}
	input, output := Lengths(r)
	return input == nil || output == nil || *input == 0 || *output == 0
}

func remeasure(run *schema.Run, words []string) string {
	words = append([]string{"--url", ExampleURL}, words...)
	if strings.HasPrefix(run.ID, "-") {
		return "benchbook remeasure " + plain.ShellJoin(append(words, "--", run.ID))
	}
	return "benchbook remeasure " + plain.ShellQuote(run.ID) + " " + plain.ShellJoin(words)
}

// Stated returns the facts and settings of a run that a new record would lack: those from
// a path rule, a folder, a sidecar or a flag of the runner, and the backend, which no server
// reports. It leaves out hardware and model, which are checked, and the version.
func Stated(r *schema.Run) (stated []schema.Field) {
	command := RecordDetail(r, "/command")
	// typed looks for a word as the reader has quoted it.
	typed := func(word string) bool { return strings.Contains(command+" ", " "+plain.ShellQuote(word)+" ") }
	fields := schema.SetupFields()
	if len(r.Stated) > 0 || command != "" {
		fields = r.Fields()
	}
	for _, f := range fields {
		switch text := f.Text(r); {
		case text == "" || text == secret.Blank || f.Kind == schema.KindDate || f.Kind == schema.KindWorkload:
		case f.Name == schema.FieldHardware || f.Name == schema.FieldModel || f.Name == schema.FieldEngineVersion:
		case r.SourceOf(f.Name).From != schema.FromFile && f.Short != schema.SettingGPUCount,
			f.Name == schema.FieldBackend,
			command != "" && (typed("--"+f.Name) || f.Kind == schema.KindSetting && typed(f.Short+"="+text)):
			stated = append(stated, f)
		}
	}
	return stated
}

// RecordDetail returns a top-level value of the runner's record that a run is from, or "".
func RecordDetail(r *schema.Run, pointer string) string {
	if r.Source.Format != record.Name {
		return ""
	}
	detail, _ := lo.Find(r.Details, func(d schema.Detail) bool { return d.Pointer == pointer })
	return detail.Value
}

// Flags returns the words with which add or the runner states a run's values of some fields.
func Flags(r *schema.Run, fields []schema.Field) (words []string) {
	for _, f := range fields {
		switch fact := f.Fact(r); {
		case fact != nil:
			words = append(words, "--"+f.Name, fact.Value)
		case f.Kind == schema.KindSetting:
			words = append(words, "--setting", f.Short+"="+f.Text(r))
		default:
			words = append(words, "--"+strings.ReplaceAll(f.Name, "_", "-"), f.Text(r))
		}
	}
	return words
}

// A wish is a result that is wanted again with another machine or engine, which a run has.
type wish struct {
	like    *compare.Result
	on      *schema.Run
	changed compare.Dimension
	// exact asks for a matched pair. The runner gives one only with its own records, as it
	// records settings that other tools do not.
	exact bool
}

// gap completes a gap with the command that grants a wish.
func (w wish) gap(gap Gap) Gap {
	like := w.like.Run
	gap.Hardware, gap.Model = w.on.Hardware.String(), like.Model.String()
	words := append(Flags(like, w.kept(Stated(like))), "--hardware", w.on.Hardware.Value)
	own, tool := like.Source.Format == record.Name, flags.Benchmark(like).Line
	switch {
	case own && like.Arm != "":
		gap.Command = "benchbook run --plan FILE --hardware " + plain.ShellQuote(w.on.Hardware.Value)
		gap.Reason += fmt.Sprintf(" FILE is the plan of %s, changed to that.", like.ID)
	case own && like.Workload.Suite != "":
		gap.Command = remeasure(like, words) + " --suite FILE"
	case own, !w.exact && tool == "" && w.like.Headline.Metric.Clock == schema.ClockClient && repeatable(w.like.Workload):
		gap.Command = remeasure(like, words)
	default:
		gap.Measure, gap.Command = tool, "benchbook add FILE "+plain.ShellJoin(w.addFlags(tool))
		gap.Reason += fmt.Sprintf(" Use the tool and settings of %s.", like.ID)
	}
	return gap
}

// kept returns those of the fields that hold for the wanted result too. A machine is asked
// for no backend that it has not used.
func (w wish) kept(fields []schema.Field) []schema.Field {
	changed := []compare.Dimension{w.changed}
	if w.like.Run.Backend.Key() != w.on.Backend.Key() && w.changed.Name == schema.FieldHardware {
		changed = append(changed, compare.ByBackend)
	}
	return slices.DeleteFunc(fields, func(f schema.Field) bool { return compare.ByField(f.Name).Among(changed) })
}

// notAdded lists the fields that a new file has its own value of, and those that add has no flag for.
var notAdded = []string{
	schema.FieldHardware, schema.FieldEngineVersion, schema.FieldDate, schema.FieldTask, schema.FieldDataset, schema.FieldRate,
}

// addFlags states what the output of the tool's command will not say.
func (w wish) addFlags(tool string) []string {
	like := w.like.Run
	// The old log may name the model's file in a command line, but llama-bench's table does not.
	table := like.Source.Format == llamaBench && !strings.Contains(tool, " -o json")
	stated := slices.DeleteFunc(slices.Clone(like.Fields()), func(f schema.Field) bool {
		lost := table && (f.Name == schema.FieldModel || f.Name == schema.FieldQuant)
		return f.Text(like) == "" || like.SourceOf(f.Name).From == schema.FromFile && !lost || slices.Contains(notAdded, f.Name)
	})
	words := append([]string{"--hardware", w.on.Hardware.Value}, Flags(like, w.kept(stated))...)
	if w.changed.Name == schema.FieldEngine {
		words = append(words, "--engine", w.on.Engine.Value)
	}
	if like.Arm != "" {
		words = append(words, "--study", like.Study, "--arm", like.Arm)
	}
	return words
}
