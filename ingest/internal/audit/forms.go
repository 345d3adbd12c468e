package audit

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/telemetry"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// FormNested is the Form of results that stand within a script's own JSON.
const FormNested = "nested"

// formRank orders the forms of one test: the lowest counts. A tool's own JSON, the
// fullest, has 0.
var formRank = map[string]int{FormNested: 1, "csv": 2, "markdown": 3, "console": 3}

// rankOf is formRank, but puts a README after every file of data.
func rankOf(d *format.Draft) int {
	if isReadme(d.Source.File) {
		return len(formRank) + formRank[d.From.Form]
	}
	return formRank[d.From.Form]
}

// A fileForm is a way to save a test, such as a log that holds a Markdown table.
type fileForm struct{ format, form, extension string }

func formOf(out *format.Output) fileForm {
	return fileForm{out.File.Format, out.Form, strings.ToLower(path.Ext(strings.TrimSuffix(out.File.Path, ".gz")))}
}

// Forms finds the tests that were saved in several forms, such as a log, a report and
// JSON. The fullest form counts, and takes the facts that only the others have. It
// returns the archive's one note about that, if there are any such tests.
func Forms(outputs []*format.Output) []schema.Finding {
	drafts := mixed(outputs)
	for _, d := range drafts {
		d.Fingerprint = fingerprint(d.Run)
	}
	m := match(drafts)
	for i, d := range drafts {
		if d.Status == schema.Failed && d.Fingerprint.Figures == 0 { // It has only its name to be matched by.
			m.joinByKey(i, hash([3]string{"stem", telemetry.Stem(d.Source.File), d.Key}))
		}
	}
	for _, class := range m.classes() {
		if len(class) > 1 {
			joinForms(class)
		}
	}
	tests := lo.Filter(drafts, func(d *format.Draft, _ int) bool { return d.Forms != nil })
	if len(tests) == 0 {
		return nil
	}
	message := "this test is saved in several forms, and counts once"
	if len(tests) > 1 {
		message = fmt.Sprintf("%s tests, such as this one, are saved in several forms, and count once each", plain.Int(len(tests)))
	}
	return []schema.Finding{{
		Rule: schema.RuleDuplicate, Level: schema.Note, File: tests[0].Source.File, Line: tests[0].Source.Line,
		Message: message, Remedy: "Nothing: a test's page names all its files.",
	}}
}

// mixed returns the runs of the formats and folders that have more than one form.
func mixed(outputs []*format.Output) []*format.Draft {
	outputs = lo.Filter(outputs, func(out *format.Output, _ int) bool { return len(out.Drafts) > 0 && !out.Snapshot && out.Study == nil })
	withForm := func(forms []fileForm, out *format.Output) []fileForm { // A second form settles it.
		return slices.Compact(append(forms[:min(len(forms), 2)], formOf(out)))
	}
	ofFormat, inFolder := map[string][]fileForm{}, map[string][]fileForm{}
	for _, out := range outputs {
		name, dir := out.File.Format, path.Dir(out.File.Path)
		ofFormat[name], inFolder[dir] = withForm(ofFormat[name], out), withForm(inFolder[dir], out)
	}
	return draftsOf(slices.DeleteFunc(outputs, func(out *format.Output) bool {
		return len(ofFormat[out.File.Format]) < 2 && len(inFolder[path.Dir(out.File.Path)]) < 2
	}))
}

// joinForms sorts the runs of one measurement into tests. Files of one stem are joined
// first, then those of one folder, so that a copied folder stays a copy. What a sidecar
// declares a duplicate or a correction is left to those rules.
func joinForms(class []*format.Draft) {
	class = slices.DeleteFunc(class, func(d *format.Draft) bool { return d.Declared != "" || d.Supersedes != nil })
	slices.SortStableFunc(class, func(a, b *format.Draft) int { return rankOf(a) - rankOf(b) })
	members := map[*format.Draft][]*format.Draft{}
	for _, place := range []func(file string) string{telemetry.Stem, path.Dir, func(string) string { return "" }} {
		tests := map[string][]*format.Draft{}
		for _, d := range class {
			if d.OtherForm {
				continue
			}
			key := place(d.Source.File)
			earlier := tests[key][:min(len(tests[key]), maxCandidates)]
			test, ok := lo.Find(earlier, func(test *format.Draft) bool {
				return isOtherForm(d, test) && !slices.ContainsFunc(members[test],
					func(form *format.Draft) bool { return !isOtherForm(d, form) })
			})
			if !ok || d.Forms != nil {
				tests[key] = append(tests[key], d)
				continue
			}
			members[test] = append(members[test], d)
			d.OtherForm, d.DuplicateOf = true, test.ID
			test.Forms = append(test.Forms, schema.Form{ID: d.ID, Source: d.Source})
			takeFacts(test.Run, d.Run, isSummary(d, test))
			takeFaults(test, d)
			test.PeakUsers = cmp.Or(test.PeakUsers, d.PeakUsers)
		}
	}
}

// isOtherForm tells another form of a measurement from a copy of it.
func isOtherForm(a, b *format.Draft) bool {
	x, y := formOf(a.From), formOf(b.From)
	sameDir := path.Dir(a.Source.File) == path.Dir(b.Source.File)
	switch {
	case x == y || a.From.TextHash == b.From.TextHash:
		return false
	case telemetry.Stem(a.Source.File) == telemetry.Stem(b.Source.File):
		return true
	case !sameDir && a.Hardware.Value != "" && b.Hardware.Value != "" && a.Hardware.Value != b.Hardware.Value:
		return false
	case x.format != y.format:
		return sameDir
	}
	return x.form != y.form || sameDir && x.form != "json"
}

// isSummary reports a table that a script or a person made of a tool's results. Its further
// columns often restate the workload, and as settings they would split one setup into many.
func isSummary(form, test *format.Draft) bool {
	return test.Source.Format != "table" && (form.Source.Format == "table" || form.From.Form == "csv")
}

// knowsBetter reports whether a form has a field that its test lacks, or has only from a weaker source:
// a folder's default or a weak rule. That rule's value stays where the form's is only a vague one.
func knowsBetter(form, test *schema.Run, f schema.Field) bool {
	own, other := test.SourceOf(f.Name), form.SourceOf(f.Name)
	switch {
	case f.Text(form) == "" || f.Text(test) == "":
		return f.Text(form) != ""
	case other.Weak:
		return false
	case own.Weak:
		generic := f.Fact(form) != nil && f.Fact(form).Generic
		return !generic && f.Text(form) != f.Text(test) && !format.Fills(form, f, f.Text(test))
	}
	return own.From == schema.FromFolder && other.From != schema.FromFolder
}

// takeFacts gives a test what another of its forms knows better, with the source. A summary's own columns give no settings.
func takeFacts(test, form *schema.Run, summary bool) {
	own, other := &test.Workload, &form.Workload
	nominal := own.Measured && !other.Measured && other.InputTokens != nil && other.OutputTokens != nil &&
		test.SourceOf(schema.FieldInputTokens).From == schema.FromFile && test.SourceOf(schema.FieldOutputTokens).From == schema.FromFile
	noLoad := own.Concurrency == nil && own.Rate == nil && own.Ramp == schema.Ramp{}
	for _, f := range form.Fields() {
		ownColumn := summary && f.Kind == schema.KindSetting && form.SourceOf(f.Name).From == schema.FromFile
		secondLoad := (f.Name == schema.FieldConcurrency || f.Name == schema.FieldRate) && !noLoad && f.Text(test) == ""
		if knowsBetter(form, test, f) && !ownColumn && !secondLoad || schema.IsLength(f.Name) && nominal {
			own.Measured = own.Measured || schema.IsLength(f.Name) && other.Measured
			takeField(test, form, f)
		}
	}
	if own.Cache == "" && other.Cache == schema.CacheContext && own.Depth != nil { // Only a command tells of a shared prefix.
		own.Cache, own.InputTokens = other.Cache, other.InputTokens
	}
	if own.Measured = own.Measured && !nominal; noLoad {
		own.Ramp = other.Ramp
	}
	if own.Measured && own.AskedOutput == 0 {
		own.AskedInput, own.AskedOutput = other.AskedInput, other.AskedOutput
	}
	test.Label, test.Failure = cmp.Or(test.Label, form.Label), cmp.Or(test.Failure, form.Failure)
	if test.ServerCommand.Words == nil {
		test.ServerCommand = form.ServerCommand
	}
	if test.BenchmarkCommand.Words == nil {
		test.BenchmarkCommand = form.BenchmarkCommand
	}
	test.Notes = lo.Union(test.Notes, form.Notes)
	if test.Study == "" {
		test.Study, test.Arm = form.Study, form.Arm
	}
	form.Study, form.Arm = "", ""
}

// takeFaults gives a test the doubts and the lost requests that only another form shows,
// as a log does by its command.
func takeFaults(test, form *format.Draft) {
	if !isSummary(form, test) {
		test.Doubts = lo.UniqBy(append(test.Doubts, form.Doubts...), func(d format.Doubt) string { return d.Reason })
	}
	if test.Status == schema.Complete && form.Status == schema.Partial && form.Metric(schema.Success) != nil &&
		test.Metric(schema.Success) == nil {
		test.Status, test.Failures = schema.Partial, append(test.Failures, form.Failures...)
	}
}

func takeField(test, form *schema.Run, f schema.Field) {
	source := form.SourceOf(f.Name)
	_ = f.Set(test, f.Text(form), source) // The text is that of a valid value.
	if fact := f.Fact(form); fact != nil {
		*f.Fact(test) = *fact
	}
	switch f.Name {
	case schema.FieldAccelerator:
		test.Devices = form.Devices
	case schema.FieldModel:
		test.ModelSize = form.ModelSize
	}
}
