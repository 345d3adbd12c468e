package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/schema"
)

// Reruns files each run that supersedes a failed one where that one stood. A crash has most
// of its facts from path rules, which the rerun's file does not fit. A file that holds
// another test supersedes nothing, and gets a finding.
func Reruns(outputs []*format.Output) []schema.Finding {
	var rep report
	refs := &references{drafts: draftsOf(outputs)}
	for _, out := range outputs {
		if len(out.Drafts) == 0 || out.File.Format == record.Name { // A plan continues its own runs.
			continue
		}
		for _, target := range lo.Uniq(out.Drafts[0].Supersedes) {
			failed, file := refs.resolve(out.Drafts[0], target)
			if file != nil && len(file.Drafts) == 1 {
				failed = file.Drafts[0]
			}
			if failed == nil || failed.Status != schema.Failed || failed.From == out {
				continue
			}
			claims := lo.Filter(out.Drafts, func(d *format.Draft, _ int) bool { return slices.Contains(d.Supersedes, target) })
			if reason := takeOver(claims, failed.Run, refs.drafts); reason != "" && claims[0].Status != schema.Failed {
				message := fmt.Sprintf("is not the test of %s, which it is said to supersede: %s", failed.ID, reason)
				rep.add(claims[0].Run, schema.RuleDuplicate, schema.Warning, message,
					"Add a result of that test, or drop supersedes from the sidecar. The failure stays.")
				for _, d := range claims {
					d.Supersedes = lo.Without(d.Supersedes, target)
				}
			}
		}
	}
	return rep
}

// takeOver gives the facts of a failed run to the runs that have its setup, if one of them
// also has its workload. Otherwise it returns how the first of them differs.
func takeOver(runs []*format.Draft, failed *schema.Run, all []*format.Draft) string {
	sized := lo.Filter(all, func(d *format.Draft, _ int) bool { return d.ModelSize.Recorded && d.Model.Key() == failed.Model.Key() })
	otherWorkload := func(d *format.Draft) string { return difference(d.Run, failed, schema.WorkloadFields()) }
	alike := lo.Filter(runs, func(d *format.Draft, _ int) bool { return otherSetup(d.Run, failed, sized) == "" })
	if len(alike) == 0 {
		return otherSetup(runs[0].Run, failed, sized)
	}
	if !slices.ContainsFunc(alike, func(d *format.Draft) bool { return otherWorkload(d) == "" }) {
		return otherWorkload(alike[0])
	}
	for _, d := range alike {
		size := d.ModelSize
		for _, f := range lo.Filter(failed.Fields(), func(f schema.Field, _ int) bool { return inherits(d.Run, failed, f) }) {
			takeField(d.Run, failed, f)
		}
		if size.Recorded {
			d.ModelSize = size
		}
	}
	return ""
}

// inherits reports whether a rerun takes a fact of the failed run. A new version or setting
// may be the cure, so those of the rerun stand.
func inherits(r, failed *schema.Run, f schema.Field) bool {
	own, stated := r.SourceOf(f.Name).From, failed.SourceOf(f.Name).From != schema.FromFile
	switch {
	case f.Text(failed) == "" || f.Text(r) == f.Text(failed) || f.Kind == schema.KindDate || f.Name == schema.FieldEngineVersion:
		return false
	case f.Text(r) == "" || own == schema.FromFolder:
		return stated || f.Kind == schema.KindSetup
	case own != schema.FromFile:
		return false
	case f.Follows == schema.FieldAccelerator || f.Name == schema.FieldAccelerator:
		return stated
	case f.Name == schema.FieldHardware: // A crash may name the card alone, where a result has the processor too.
		return stated || strings.Contains(f.Text(r), f.Text(failed))
	case f.Name == schema.FieldModel:
		return unnamed(r) && !unnamed(failed)
	case f.Name == schema.FieldQuant: // A log without the file's name has only the quant's family.
		return stated && unnamed(r)
	case f.Name == schema.FieldBackend && f.Text(r) == "BLAS" && f.Text(failed) == "CPU": // llama.cpp's name for a CPU with such a library.
		return true
	}
	// The owner spells out which ROCm it was.
	return stated && f.Kind == schema.KindSetup && strings.Contains(strings.ToLower(f.Text(failed)), strings.ToLower(f.Text(r)))
}

// unnamed reports whether a run has no more of its model than a vague name or the architecture.
func unnamed(r *schema.Run) bool {
	return r.Model.Generic || r.ModelSize.Type != "" && r.Model.From == schema.FromFile && strings.HasPrefix(r.Model.Value, r.ModelSize.Type)
}

// difference says in which of the fields a run differs from a failed one, or returns "".
func difference(r, failed *schema.Run, fields []schema.Field) string {
	for _, f := range fields {
		vague := f.Kind == schema.KindSetup && (f.Fact(r).Generic || f.Fact(failed).Generic) ||
			f.Name == schema.FieldEngineVersion || schema.IsLength(f.Name) && r.Workload.Measured
		if own, other := f.Text(r), f.Text(failed); !vague && own != "" && other != "" && own != other && !inherits(r, failed, f) {
			return fmt.Sprintf("its %s is %s, not %s", strings.ToLower(f.Label), own, other)
		}
	}
	return ""
}

// otherSetup is difference for the setup. A model without a name must have the failed run's size.
func otherSetup(r, failed *schema.Run, sized []*format.Draft) string {
	reason := difference(r, failed, append(schema.SetupFields(), schema.SettingField(schema.SettingVulkanDriver)))
	if reason == "" && unnamed(r) && r.ModelSize.Parameters > 0 && !isSizeOf(r.ModelSize, failed, sized) {
		return fmt.Sprintf("its model, %s %s, does not have the size of %s %s",
			r.Model.Value, r.Quant.Value, failed.Model.Value, failed.Quant.Value)
	}
	return reason
}

// isSizeOf holds a size against the runs that record one for a run's model, and also in bytes
// if some have its quant. Without such runs it goes by the size in the model's name, if there is one.
func isSizeOf(size schema.ModelSize, r *schema.Run, sized []*format.Draft) bool {
	const nameError, fileError = 0.25, 0.02 // A name rounds its count, and files of one quant differ a little.
	agrees := func(own, known int64, slack float64) bool {
		return own == 0 || known == 0 || format.Agrees(float64(own), float64(known), slack)
	}
	if len(sized) == 0 {
		return agrees(size.Parameters, names.Size(r.Model.Value).Parameters, nameError)
	}
	ofQuant := func(d *format.Draft) bool { return d.Quant.Key() == r.Quant.Key() }
	anyQuant := !slices.ContainsFunc(sized, ofQuant)
	return slices.ContainsFunc(sized, func(d *format.Draft) bool {
		sameFile := ofQuant(d) && agrees(size.Bytes, d.ModelSize.Bytes, fileError)
		return agrees(size.Parameters, d.ModelSize.Parameters, 0) && (anyQuant || sameFile)
	})
}
