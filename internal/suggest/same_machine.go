package suggest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// unnamedCPU matches what a pre-production processor reports in place of its name.
var unnamedCPU = regexp.MustCompile(`(?i)eng(ineering)? sample|genuine intel.* 0000`)

// namedByParts reports whether a run's machine has a name that names.Machine made of
// its CPU and GPUs, and not one that its owner chose.
func namedByParts(r *schema.Run) bool {
	gpus := lo.LastOrEmpty(strings.Split(r.Hardware.Value, " · "))
	return r.Hardware.From == schema.FromFile && len(r.Devices) > 0 && strings.Contains(gpus, r.Devices[0].Kind) && strings.Contains(r.Accelerator.Value, gpus)
}

func (a *analysis) toolNamed() []*schema.Run {
	return lo.Filter(a.runs(), func(r *schema.Run, _ int) bool { return namedByParts(r) })
}

func (a *analysis) runs() []*schema.Run {
	return lo.FlatMap(a.files, func(f *file, _ int) []*schema.Run { return f.runs })
}

// cpuOf returns the processor in a name that names.Machine made, or "".
func cpuOf(machine string) string {
	if cpu, _, ok := strings.Cut(machine, " · "); ok && !unnamedCPU.MatchString(cpu) {
		return cpu
	}
	return ""
}

// sameMachines merges the names of one machine, which differ by what each driver and
// output format records. Machines with different processors stay apart.
func (a *analysis) sameMachines() {
	runs := a.toolNamed()
	specific := lo.FilterSliceToMap(runs, func(r *schema.Run) (string, bool, bool) { return r.Hardware.Value, true, !r.Accelerator.Generic })
	a.genericGPUs(runs)
	runs = lo.Reject(runs, func(r *schema.Run, _ int) bool { return r.Accelerator.Generic })
	for _, group := range lo.PartitionBy(runs, func(r *schema.Run) string { return r.Accelerator.Value }) {
		machines := lo.Uniq(lo.Map(group, func(r *schema.Run, _ int) string { return r.Hardware.Value }))
		if cpus := lo.Uniq(lo.Compact(lo.Map(machines, func(m string, _ int) string { return cpuOf(m) }))); len(cpus) > 1 {
			continue
		}
		// The shortest name that has the GPU claims the least.
		best := lo.MinBy(lo.Filter(machines, func(m string, _ int) bool { return specific[m] }), func(x, y string) bool { return len(x) < len(y) })
		for _, r := range group {
			a.alias(schema.FieldHardware, r.Hardware.Value, best, "same GPU, and no other CPU named: check this")
			r.Hardware = schema.Fact{Value: best, From: schema.FromFile}
		}
	}
}

// genericGPUs names a GPU that one driver calls, say, "Radeon Graphics", if just one other
// is found in its folders, and runs a test at about its speed. That one must be in all of
// these folders, or be the archive's only GPU.
func (a *analysis) genericGPUs(runs []*schema.Run) {
	generic, specific := lo.FilterReject(runs, func(r *schema.Run, _ int) bool { return r.Accelerator.Generic })
	folder := func(r *schema.Run) string { return path.Dir(r.Source.File) }
	counts := func(r *schema.Run) []int {
		return lo.Map(r.Devices, func(d schema.Device, _ int) int { return d.Count })
	}
	accelerator := func(r *schema.Run) string { return r.Accelerator.Value }
	kinds := lo.KeyBy(specific, func(r *schema.Run) string { return r.Devices[0].Kind })
	for _, group := range lo.PartitionBy(generic, accelerator) {
		folders := lo.KeyBy(group, folder)
		beside := lo.Filter(specific, func(r *schema.Run, _ int) bool {
			return lo.HasKey(folders, folder(r)) && slices.Equal(counts(r), counts(group[0]))
		})
		everywhere := len(lo.KeyBy(beside, folder)) == len(folders) || len(kinds) == 1
		if len(lo.KeyBy(beside, accelerator)) != 1 || !everywhere || !similarSpeed(group, beside) {
			continue
		}
		a.alias(schema.FieldAccelerator, accelerator(group[0]), accelerator(beside[0]), "in the same folders, and as fast")
		for _, r := range group {
			r.Accelerator, r.Devices = beside[0].Accelerator, beside[0].Devices
		}
	}
}

// similarSpeed reports whether two sets of runs decode some model and workload within a quarter of each other.
func similarSpeed(some, others []*schema.Run) bool {
	type test struct {
		model, quant string
		workload     compare.Workload
	}
	// The best of each test is compared, so that a run that fell back on the CPU proves nothing.
	best := func(runs []*schema.Run) map[test]float64 {
		speeds := map[test]float64{}
		for _, r := range runs {
			if m := r.Metric(schema.DecodeTPS); m != nil {
				t := test{r.Model.Value, r.Quant.Value, compare.WorkloadOf(r)}
				speeds[t] = max(speeds[t], m.Value)
			}
		}
		return speeds
	}
	theirs := best(others)
	for t, own := range best(some) {
		if own > 0 && max(own, theirs[t]) <= 1.25*min(own, theirs[t]) {
			return true
		}
	}
	return false
}

// machinesOfFailures gives a log that crashed before it had named all its devices the
// machine of the other results in its folder.
func (a *analysis) machinesOfFailures() {
	failed := func(f *file) bool {
		return lo.EveryBy(f.runs, func(r *schema.Run) bool { return r.Status == schema.Failed })
	}
	if !slices.ContainsFunc(a.files, failed) {
		return
	}
	machines := map[string][]string{} // Up to two of those of the other files below each folder.
	for _, f := range lo.Reject(a.files, func(f *file, _ int) bool { return failed(f) }) {
		own := lo.Ternary(f.lacks(schema.FieldHardware), []string{""}, f.values(schema.FieldHardware))
		for n := range f.folders() {
			machines[f.dir(n+1)] = lo.Slice(lo.Union(machines[f.dir(n+1)], own), 0, 2)
		}
	}
	var readings []reading
	needed := map[string]bool{}
	for _, f := range a.files {
		n := slices.IndexFunc(lo.Range(len(f.folders())), func(n int) bool { return len(machines[f.dir(n+1)]) == 1 })
		if n < 0 || machines[path.Dir(f.id)] == nil {
			continue
		}
		machine, own := machines[f.dir(n+1)][0], f.runs[0].Hardware.Value
		if machine != "" && strings.Contains(machine, own) && (own == machine || !stated(f.runs[0], schema.FieldHardware)) {
			readings = append(readings, f.constant(f.whole(n), value{schema.FieldHardware, machine}))
			needed[f.dir(n+1)] = needed[f.dir(n+1)] || own != machine
		}
	}
	a.adoptUpTo(fewRules, lo.Filter(readings, func(r reading, _ int) bool { return needed[r.file.dir(r.part+1)] }), "some logs end before they name it")
}
