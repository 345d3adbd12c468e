package ingest

import (
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/schema"
)

// Fills reports whether a path rule with `override: false` would give a run a normalised value.
func Fills(r *schema.Run, field schema.Field, value string) bool {
	return format.Fills(r, field, value)
}

// Normalised returns the name that loading makes of a field's spelling and, for a model, the quant in it.
func Normalised(field, spelling string) (name, quant string) {
	fact, quant := meta.Normalised(field, spelling)
	return fact.Value, quant
}
