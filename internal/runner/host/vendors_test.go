package host

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/record"
)

const (
	strixHalo = `echo '{"gpu_data":[{"gpu":0,"asic":{"market_name":"Radeon 8060S","target_graphics_version":"gfx1151"},"bus":{"bdf":"0000:c6:00.0"},
		"power":{"socket_power":"N/A"},"temperature":{"edge":"N/A"},"mem_usage":{"used_vram":{"value":20480},"total_vram":{"value":65536}}}]}'`
	nvidiaCard = `echo '0, GPU-a, NVIDIA L4, 580.1, 40, 72, 1024, 23552, 50, 9'`
	// Each version of xpu-smi refuses the other's flags.
	xpuNames = `case "$*" in discovery*) echo '{"device_list":[{"device_id":0,"device_name":"Arc B580"}]}';; `
	xpu1     = xpuNames + `*--interval*) exit 1;; *) echo 'Timestamp, DeviceId, GPU Power (W), GPU Core Temperature (Celsius Degree), GPU Memory Used (MiB)
06:14:46.000,    0, 41.25, 60, 2048.00';; esac`
	xpu2 = xpuNames + `*" -m "*|*" -i "*|*" -n "*) exit 1;; *) echo 'Timestamp, DeviceId, power.draw (W), temperature.gpu (C), memory.used (MiB)
06:14:46.000, 0, 95.5, N/A, 4096';; esac`
)

func cardAndIntegrated(cardMiB, integratedMiB int) string {
	return fmt.Sprintf(`echo '[{"gpu":0,"asic":{"market_name":"AMD Radeon Graphics","target_graphics_version":"gfx1201"},"power":{"socket_power":200},"mem_usage":{"used_vram":%d,"total_vram":16384}},
		{"gpu":1,"asic":{"market_name":"AMD Radeon Graphics","target_graphics_version":"gfx1036"},"power":{"socket_power":9},"mem_usage":{"used_vram":%d,"total_vram":16384}}]'`, cardMiB, integratedMiB)
}

func TestSourcesOfReadings(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the fake tools are shell scripts")
	}
	type files = map[string]string
	for name, tc := range map[string]struct {
		programs files
		// sensorsAt is the PCI address of a GPU that has sensors in sysfs.
		sensorsAt, want string
	}{
		"xpu-smi 1":           {programs: files{"xpu-smi": xpu1}, want: "1 × Arc B580: 41.25 W, 2 GiB, 60 °C"},
		"xpu-smi 2":           {programs: files{"xpu-smi": xpu2}, want: "1 × Arc B580: 95.5 W, 4 GiB, ? °C"},
		"Strix Halo, sysfs":   {files{"amd-smi": strixHalo}, "0000:c6:00.0", "1 × Radeon 8060S: 118.5 W, 20 GiB, 87 °C"},
		"another GPU's sysfs": {files{"amd-smi": strixHalo}, "0000:03:00.0", "1 × Radeon 8060S: ? W, 20 GiB, ? °C"},
		"Strix Halo, rocm-smi": {
			programs: files{"amd-smi": strixHalo, "rocm-smi": `echo '{"card0":{"Card Series":"Radeon 8060S","Current Socket Graphics Package Power (W)":"88.0"}}'`},
			want:     "1 × Radeon 8060S: 88 W, ? GiB, ? °C",
		},
		"two vendors":            {programs: files{"nvidia-smi": nvidiaCard, "xpu-smi": xpu1}, want: "1 × Arc B580 + 1 × NVIDIA L4: 81.25 W, 3 GiB, 60 °C"},
		"idle integrated GPU":    {programs: files{"amd-smi": cardAndIntegrated(8192, 700)}, want: "1 × AMD Radeon Graphics: 200 W, 8 GiB, ? °C"},
		"integrated GPU at work": {programs: files{"amd-smi": cardAndIntegrated(8192, 6144)}, want: "2 × AMD Radeon Graphics: 209 W, 14 GiB, ? °C"},
	} {
		dir := t.TempDir()
		write := func(path, text string) {
			if err := os.WriteFile(filepath.Join(dir, path), []byte(text+"\n"), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		for program, script := range tc.programs {
			write(program, "#!/bin/sh\n"+script)
		}
		if tc.sensorsAt != "" {
			const sensors = "class/hwmon/hwmon3/"
			if err := os.MkdirAll(filepath.Join(dir, sensors), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.Symlink("../../../"+tc.sensorsAt, filepath.Join(dir, sensors, "device")); err != nil {
				t.Fatal(err)
			}
			write(sensors+"name", "amdgpu")
			write(sensors+"power1_input", "118500000")
			write(sensors+"temp1_input", "87000")
		}
		t.Setenv("PATH", dir)
		t.Setenv("HOST_SYS", dir)
		if got := sampled(t); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

// sampled describes the GPUs in use and one sample, or why there are none.
func sampled(t *testing.T) string {
	t.Helper()
	show := func(v *float64) string {
		if v == nil {
			return "?"
		}
		return fmt.Sprint(*v)
	}
	_, gpus, err := Describe(t.Context())
	if err != nil {
		return err.Error()
	}
	var s record.Telemetry
	gpus.Sample(t.Context(), &s, 0)
	power, memory := lo.FirstOrEmpty(lo.ToSlicePtr(s.GPUPowerW)), lo.EmptyableToPtr(s.GPUMemoryGiB)
	return fmt.Sprintf("%s: %s W, %s GiB, %s °C", gpus.Names(), show(power), show(memory), show(s.GPUTemperatureC))
}

// The readers of GPU logs spell the limits in the order of their numbers too.
func TestPowerLimitsAreInNumericOrder(t *testing.T) {
	gpus := GPUs{{reading: reading{"power.limit": "1000.00"}}, {reading: reading{"power.limit": "350.00"}}}
	if got := gpus.PowerLimit(); got != "350/1000" {
		t.Errorf("got %q", got)
	}
}

func TestNamesGoByTheDevicesID(t *testing.T) {
	named := parseJSON(`{"device_list":[{"device_id":1,"device_name":"Arc B580"},{"device_id":0,"device_name":"Arc A770"}]}`)
	if got := (reading{"deviceid": "0"}).of(named).text(nameKeys...); got != "Arc A770" {
		t.Errorf("got %q", got)
	}
}
