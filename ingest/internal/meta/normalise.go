package meta

import (
	"cmp"
	"strconv"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

var (
	hardwareName    = names.Memo(asFact(names.Hardware))
	acceleratorName = names.Memo(asFact(names.Accelerator))
	modelName       = names.Memo(names.Model)
	quantName       = names.Memo(names.Quant)
	engineName      = names.Memo(names.Engine)
	backendName     = names.Memo(names.Backend)
	plainName       = names.Memo(names.Clean)
)

func asFact(read func(string) (string, bool)) func(string) schema.Fact {
	return func(spelling string) (f schema.Fact) {
		f.Value, f.Generic = read(spelling)
		return f
	}
}

// normalise gives each spelling its name, unless the reader has.
func normalise(d *format.Draft) {
	normaliseHardware(&d.Hardware)
	normaliseAccelerator(&d.Accelerator)
	d.Quant.Spelling = cmp.Or(d.Quant.Spelling, normaliseModel(&d.Model))
	normaliseQuant(&d.Quant)
	normaliseEngine(&d.Engine)
	normalisePlain(&d.EngineVersion)
	normaliseBackend(&d.Backend)
}

func normaliseHardware(f *schema.Fact)    { nameDevice(f, hardwareName) }
func normaliseAccelerator(f *schema.Fact) { nameDevice(f, acceleratorName) }
func normaliseQuant(f *schema.Fact)       { name(f, quantName) }
func normaliseEngine(f *schema.Fact)      { name(f, engineName) }
func normaliseBackend(f *schema.Fact)     { name(f, backendName) }
func normalisePlain(f *schema.Fact)       { name(f, plainName) }

func name(f *schema.Fact, read func(string) string) {
	if f.Value == "" && f.Spelling != "" {
		f.Value = read(f.Spelling)
	}
}

func nameDevice(f *schema.Fact, read func(string) schema.Fact) {
	if f.Value == "" && f.Spelling != "" {
		named := read(f.Spelling)
		f.Value, f.Generic = named.Value, named.Generic
	}
}

// normaliseModel returns the quantisation that the model's spelling names.
func normaliseModel(f *schema.Fact) string {
	if f.Value != "" || f.Spelling == "" {
		return ""
	}
	m := modelName(f.Spelling)
	f.Value, f.Spelling, f.Generic = m.Name, m.Spelling, m.Generic
	return m.Quant
}

// complete draws what follows from a run's final facts.
func complete(d *format.Draft) {
	for _, f := range []*schema.Fact{&d.Hardware, &d.Accelerator, &d.Model, &d.Quant, &d.Engine, &d.EngineVersion, &d.Backend, &d.Date} {
		f.Value, f.Spelling = names.Scrub(f.Value), names.Scrub(f.Spelling)
		if f.Generic {
			f.Value += " (" + d.From.ID + ")"
		}
	}
	if d.Setting(schema.SettingGPUCount) == "" {
		if cards, ok := names.Cards(d.Accelerator.Value); ok {
			d.Set(schema.SettingGPUCount, strconv.Itoa(cards), d.Accelerator.From)
		}
	}
	d.Accelerator.Value = names.Counted(d.Accelerator.Value, d.Setting(schema.SettingGPUCount))
	d.SettleLoad()
	for i := range d.Settings {
		d.Settings[i].Value = names.Scrub(d.Settings[i].Value)
	}
	d.Label = names.Scrub(d.Label)
	d.Workload.Suite, d.Workload.Dataset = names.Scrub(d.Workload.Suite), names.Scrub(d.Workload.Dataset)
	scrub(d.Notes, d.Details)
}

func scrubFile(out *format.Output) {
	scrub(out.File.Notes, out.File.Definitions)
	for _, m := range out.Machines {
		scrub(nil, m.Spec)
	}
	if out.Study == nil {
		return
	}
	scrub(out.Study.Notes, out.Study.Details)
	for _, arm := range out.Study.Arms {
		scrub(nil, arm.Details)
	}
	for i := range out.Study.Claims {
		out.Study.Claims[i].Note = names.Scrub(out.Study.Claims[i].Note)
	}
}

func scrub(notes []string, details []schema.Detail) {
	for i := range notes {
		notes[i] = names.Scrub(notes[i])
	}
	for i := range details {
		details[i].Value = names.Scrub(details[i].Value)
	}
}
