package meta

import (
	"cmp"
	"strconv"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

var (
	modelName = names.Memo(names.Model)
	plainName = memoFact(names.Clean)
	// normalisers reads each fact's spelling, where plainName is not enough.
	normalisers = map[string]func(string) schema.Fact{
		schema.FieldHardware: memoDevice(names.Hardware), schema.FieldAccelerator: memoDevice(names.Accelerator),
		schema.FieldQuant: memoFact(names.Quant), schema.FieldEngine: memoFact(names.Engine),
		schema.FieldBackend: memoFact(names.Backend), schema.FieldDate: format.Date,
	}
)

func memoFact(read func(string) string) func(string) schema.Fact {
	return memoDevice(func(spelling string) (string, bool) { return read(spelling), false })
}

func memoDevice(read func(string) (name string, generic bool)) func(string) schema.Fact {
	return names.Memo(func(spelling string) schema.Fact {
		name, generic := read(spelling)
		return schema.Fact{Value: name, Spelling: spelling, Generic: generic}
	})
}

// Normalised returns the fact that a spelling stands for and, for a model, the
// quantisation that it names.
func Normalised(field, spelling string) (f schema.Fact, quant string) {
	if field == schema.FieldModel {
		m := modelName(spelling)
		return schema.Fact{Value: m.Name, Spelling: m.Spelling, Generic: m.Generic}, m.Quant
	}
	if read := normalisers[field]; read != nil {
		return read(spelling), ""
	}
	return plainName(spelling), ""
}

// normalise gives each spelling its name, unless the reader has.
func normalise(d *format.Draft) {
	for _, field := range schema.SetupFields() {
		if f := field.Fact(d.Run); f.Value == "" && f.Spelling != "" {
			var quant string
			*f, quant = Normalised(field.Name, f.Spelling)
			d.Quant.Spelling = cmp.Or(d.Quant.Spelling, quant)
		}
	}
}

// resolveDevices makes the devices, the accelerator's name and gpu_count agree.
// A bare card is one card, so that "RTX 3090" and "1 × RTX 3090" are one name, unless
// a setting of parallelism leaves the count open.
func resolveDevices(d *format.Draft) {
	d.Devices = names.Devices(d.Accelerator.Value)
	field := schema.SettingField(schema.SettingGPUCount)
	count, known := field.Number(d.Run)
	switch total := d.Devices.Count(); {
	case field.Text(d.Run) == "" && (total > 0 || d.Accelerator.Value == schema.NoAccelerator):
		_ = field.Set(d.Run, strconv.Itoa(total), d.SourceOf(schema.FieldAccelerator)) // A setting takes any text.
	case total > 0 || len(d.Devices) != 1 || known && (count < 1 || count > 1e6):
	case !known && d.SettingCount(schema.SettingTensorParallel)+d.SettingCount(schema.SettingDataParallel)+d.SettingCount(schema.SettingPipelineParallel) > 0:
	case names.IsCard(d.Devices[0].Kind):
		d.Devices[0].Count = max(int(count), 1)
		d.Accelerator.Value = names.Spell(d.Devices)
	default:
		d.Devices[0].Count = int(count)
	}
}

// resolveSize fills in from the model's name what the file does not record.
func resolveSize(d *format.Draft) {
	named, size := names.Size(d.Model.Value), &d.ModelSize
	size.Parameters, size.Active = cmp.Or(size.Parameters, named.Parameters), cmp.Or(size.Active, named.Active)
}

// complete derives what follows from a run's final facts, and removes home
// folders from the values that the audit compares runs by.
func complete(d *format.Draft) {
	for _, field := range schema.FactFields() {
		f := field.Fact(d.Run)
		f.Value, f.Spelling = secret.ScrubHomes(f.Value), secret.ScrubHomes(f.Spelling)
		if f.Generic {
			f.Scope = d.From.ID
		}
	}
	// Within one machine, even a vague name is of one device.
	if a := &d.Accelerator; a.Generic && d.Hardware.Value != "" && !d.Hardware.Generic && d.Hardware.From != schema.FromFile {
		a.Generic, a.Scope = false, d.Hardware.Value
	}
	resolveDevices(d)
	for i := range d.Settings {
		d.Settings[i].Value = secret.ScrubHomes(d.Settings[i].Value)
	}
}
