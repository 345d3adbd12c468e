package host

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A hwmon is the folder in which Linux's amdgpu driver has a GPU's sensors, or "".
// It has the power and temperature that amd-smi gives as N/A on Strix Halo.
type hwmon string

// findHwmon returns the sensors of the GPU at a PCI address. Without an address it
// finds them only for a machine's only AMD GPU.
func findHwmon(pciAddress string, onlyGPU bool) hwmon {
	// HOST_SYS is where a container has the host's /sys, as for gopsutil.
	dirs, _ := filepath.Glob(filepath.Join(cmp.Or(os.Getenv("HOST_SYS"), "/sys"), "class", "hwmon", "*")) // A bad pattern finds none.
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return hwmon(dir).text("name") != "amdgpu" })
	for _, dir := range dirs {
		device, err := os.Readlink(filepath.Join(dir, "device"))
		if err == nil && strings.EqualFold(filepath.Base(device), pciAddress) || pciAddress == "" && onlyGPU && len(dirs) == 1 {
			return hwmon(dir)
		}
	}
	return ""
}

// read returns the power, its limit and the temperatures. The second of those is the hotspot.
func (h hwmon) read() reading {
	if h == "" {
		return nil
	}
	r := reading{}
	for _, sensor := range []string{"power1_average", "power1_input", "power1_cap", "temp1_input", "temp2_input"} {
		r[sensor] = h.text(sensor)
	}
	return r
}

func (h hwmon) text(file string) string {
	data, _ := os.ReadFile(filepath.Join(string(h), file)) // A sensor that is absent reads as "".
	return strings.TrimSpace(string(data))
}
