package host

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Each fake prints names if it is asked for them, and else readings.
var fakes = map[string]struct{ program, readings, names, want string }{
	"nvidia": {
		"nvidia-smi",
		"0, GPU-a, NVIDIA L4, 580.1, 40.5, 72, 1024, 23552, 50, 9\n1, GPU-b, NVIDIA L4, 580.1, 10, 72, 512, 23552, 61, 0\n", "",
		"2 × NVIDIA L4: 50.5 W, 1.5 GiB, 61 °C",
	},
	"nvidia, unified memory": {
		"nvidia-smi", "0, GPU-a, NVIDIA GB10, 580.1, 31.2, [N/A], [N/A], [N/A], 48, [Not Supported]\n", "",
		"1 × NVIDIA GB10: 31.2 W, ? GiB, 48 °C",
	},
	"amd, list": {
		"amd-smi",
		`[{"gpu":0,"power":{"socket_power":{"value":210,"unit":"W"}},"temperature":{"edge":"N/A","hotspot":{"value":77,"unit":"C"}},
		"mem_usage":{"used_vram":{"value":4096,"unit":"MB"},"total_vram":{"value":32768,"unit":"MB"}}}]`,
		`[{"gpu":0,"asic":{"market_name":"Radeon X"},"driver":{"version":"6.1"}}]`,
		"1 × Radeon X: 210 W, 4 GiB, 77 °C",
	},
	"amd, object after a banner": {
		"amd-smi", "[warning] old driver\n" + `{"gpu_data":[{"gpu":0,"power":"N/A","temperature":{"edge":{"value":40}},"mem_usage":"N/A"}]}`, "no",
		"1 × GPU: ? W, ? GiB, 40 °C",
	},
	"rocm, an APU": {
		"rocm-smi",
		`{"card0":{"Current Socket Graphics Package Power (W)":"88.0","Temperature (Sensor edge) (C)":"55.0","VRAM Total Memory (B)":"536870912",
		"VRAM Total Used Memory (B)":"268435456","GTT Total Memory (B)":"68719476736","GTT Total Used Memory (B)":"21474836480"},"system":{}}`,
		`{"card0":{"Card Series":"Radeon 8060S"}}`,
		"1 × Radeon 8060S: 88 W, 20.25 GiB, 55 °C",
	},
	"xpu": {
		"xpu-smi",
		"Timestamp, DeviceId, GPU Power (W), GPU Core Temperature (Celsius Degree), GPU Memory Used (MiB)\n06:14:46.000,    0, 41.25,     , 2048.00\n",
		`{"device_list":[{"device_id":0,"device_name":"Arc A770"}]}`,
		"1 × Arc A770: 41.25 W, 2 GiB, ? °C",
	},
	"no driver": {"nvidia-smi", "NVIDIA-SMI has failed\n", "", "no GPU was reported by nvidia-smi"},
	"no tool":   {"other", "", "", "none of nvidia-smi, amd-smi, rocm-smi and xpu-smi is installed"},
}

func TestGPUTools(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the fake tools are shell scripts")
	}
	for name, fake := range fakes {
		dir := t.TempDir()
		script := fmt.Sprintf("#!/bin/sh\ncase $1 in static|discovery|--showproductname) echo '%s';; *) echo '%s';; esac\n", fake.names, fake.readings)
		if err := os.WriteFile(filepath.Join(dir, fake.program), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", dir)
		t.Setenv("HOST_SYS", dir)
		if got := sampled(t); got != fake.want {
			t.Errorf("%s: got %q, want %q", name, got, fake.want)
		}
	}
}

func FuzzGPUTools(f *testing.F) {
	for _, fake := range fakes {
		f.Add([]byte(fake.readings))
	}
	f.Fuzz(func(t *testing.T, out []byte) {
		for _, found := range [][]reading{parseCSV(string(out), nvidiaColumns), parseJSON(string(out))} {
			for _, r := range found {
				for _, v := range []*float64{r.number(powerKeys...), r.number(temperatureKeys...), r.usedGiB(), new(r.totalGiB())} {
					if v != nil && !(*v >= 0 && *v < 1e19) {
						t.Fatalf("read %v", *v)
					}
				}
			}
		}
	})
}

func TestTunnel(t *testing.T) {
	for program, want := range map[string]string{"/usr/bin/ssh": "ssh", "sshd: ann": "sshd", "llama-server": "", "docker-proxy": ""} {
		if got := (&Process{Args: []string{program}}).Tunnel(); got != want {
			t.Errorf("%s: got %q, want %q", program, got, want)
		}
	}
}
