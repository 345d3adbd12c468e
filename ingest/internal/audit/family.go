package audit

import (
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// A family is runs that should give like figures. It is what a comparison takes for one setup and
// workload, but a rule decides for itself how far it trusts runs of an unknown machine, model or length.
type family struct {
	setup    string
	workload compare.Workload
}

// familyOf returns a run's family, apart from some dimensions.
func familyOf(r *schema.Run, except ...compare.Dimension) family {
	f := family{strings.TrimPrefix(compare.SetupKey(r, except...), compare.SetupScope(r)), compare.WorkloadOf(r)}
	f.workload.Scope = ""
	return f
}

func isLength(f schema.Field) bool {
	return f.Name == schema.FieldInputTokens || f.Name == schema.FieldOutputTokens
}
