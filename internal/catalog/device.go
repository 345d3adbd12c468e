package catalog

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"
)

// A Device is one GPU, or one chip with unified memory.
type Device struct {
	Name string
	// MemoryGB lists the sizes that are sold. If empty, any size matches.
	MemoryGB []float64
	// BandwidthGBs is the peak memory bandwidth, in 10⁹ bytes a second.
	BandwidthGBs float64
	Source       string

	parsed deviceName
}

// A DeviceMatch is the device that a name stands for.
type DeviceMatch struct {
	Device
	// Highest is true if the name leaves open the variant (memory size, PCIe or SXM,
	// GPU cores) and variants may differ in bandwidth. Device is then the fastest
	// that fits, so a share of its bandwidth is a lower bound.
	Highest bool
	// Unified is true for a chip that shares the machine's memory, of which a
	// machine has one.
	Unified bool
	// NamedGB is the memory that the name states, or 0.
	NamedGB float64
}

// Device finds the device in the name of a card, an accelerator or a machine, such
// as "NVIDIA A100-SXM4-80GB", "2 × RTX 3090" or "Xeon · dual RTX 4060 Ti". The figures
// are those of one device, whatever the count. It finds nothing for an unknown
// variant, such as a laptop's, or for a name with several kinds of device.
func (c *Catalog) Device(name string) (DeviceMatch, bool) {
	wanted := parseDevice(name)
	if e, ok := lo.Find(c.devices, func(e Device) bool { return e.parsed.folded == wanted.folded && wanted.folded != "" }); ok {
		return DeviceMatch{Device: e, Unified: e.parsed.unified}, true
	}
	if match, ok := fastest(c.devices, wanted); ok {
		return match, true
	}
	return fastest(builtIn().devices, wanted)
}

func fastest(entries []Device, wanted deviceName) (DeviceMatch, bool) {
	fitting := lo.Filter(entries, func(e Device, _ int) bool { return e.fits(wanted) })
	if len(fitting) == 0 {
		return DeviceMatch{}, false
	}
	best := slices.MaxFunc(fitting, func(a, b Device) int { return cmp.Compare(a.BandwidthGBs, b.BandwidthGBs) })
	has := best.parsed
	open := has.form != "" && wanted.form == "" || has.memoryGB != 0 && wanted.memoryGB == 0 || has.cores != 0 && wanted.cores == 0
	return DeviceMatch{Device: best, Highest: open, Unified: has.unified, NamedGB: wanted.memoryGB}, true
}

// fits reports whether nothing in a name contradicts the entry.
func (e Device) fits(wanted deviceName) bool {
	has := e.parsed
	if wanted.product == "" || has.product != wanted.product || differ(has.form, wanted.form) || differ(has.cores, wanted.cores) {
		return false
	}
	sizes := e.MemoryGB
	if has.memoryGB != 0 {
		sizes = []float64{has.memoryGB}
	}
	// Drivers report a little less memory than the box does.
	const tolerance = 0.08
	return wanted.memoryGB == 0 || len(sizes) == 0 || wanted.unified && has.memoryGB == 0 ||
		slices.ContainsFunc(sizes, func(size float64) bool { return math.Abs(wanted.memoryGB/size-1) <= tolerance })
}

// differ reports whether two values are both known and unequal.
func differ[T comparable](a, b T) bool {
	var unknown T
	return a != unknown && b != unknown && a != b
}
