package audit

import (
	"slices"

	"github.com/benchbook/benchbook/schema"
)

// A family is the runs that should give like figures: one machine, model and
// engine under one workload, in one study or else with equal settings in one file.
type family struct {
	// fields and settings are hashes.
	fields, settings uint64
	study, file      string
}

// fieldsOf hashes a run's fields, except the date and those that are named.
func fieldsOf(r *schema.Run, except ...string) uint64 {
	sum := hash(r.Workload.Load()) + hash(r.Workload.Cache)
	for _, field := range schema.Fields() {
		if field.Kind != schema.KindDate && !slices.Contains(except, field.Name) {
			sum = 31*sum + hash(field.Key(r))
		}
	}
	return sum
}

func familyOf(r *schema.Run) family {
	f := family{study: r.Study, fields: fieldsOf(r)}
	if r.Study == "" {
		f.file, f.settings = r.Source.File, settingsOf(r)
	}
	return f
}

func settingsOf(r *schema.Run) (sum uint64) {
	for _, s := range r.Settings {
		sum += hash([2]string{s.Name, s.Value})
	}
	return sum
}
