package runner

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/internal/runner/host"
	"github.com/benchbook/benchbook/internal/runner/servertest"
	"github.com/benchbook/benchbook/schema"
)

const oneCard = "0, GPU-a, Fake 1, 1.0, 50, 300, 1024, 8192, 70, 9"

// onlyPrograms leaves nothing to be found but programs with these outputs, in the
// folder that it returns.
func onlyPrograms(t *testing.T, outputs map[string]string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the fake programs are shell scripts")
	}
	dir := t.TempDir()
	for program, text := range outputs {
		if err := os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\necho '"+text+"'\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv("HOME", dir)
	t.Setenv("HOST_SYS", dir)
	return dir
}

func (o outcome) readPower() bool { return len(o.Rounds[0].Telemetry.GPUPowerW) > 0 }

func local(url string) Target { return Target{URL: url, Timeout: time.Minute} }

func TestRemoteModelIsNeverCreditedToThisMachine(t *testing.T) {
	direct := func(c config) string { return servertest.Start(t, c).URL }
	llama := servertest.Start(t, config{Engine: servertest.LlamaCpp})
	for name, tc := range map[string]struct {
		url, lms string
		local    bool
	}{
		"Ollama":                {url: direct(config{Engine: servertest.Ollama, Models: []string{"cloud-coder:7b"}}), local: true},
		"Ollama, cloud tag":     {url: direct(config{Engine: servertest.Ollama, Models: []string{"gpt-oss:120b-cloud"}})},
		"Ollama, tag is cloud":  {url: direct(config{Engine: servertest.Ollama, Models: []string{"glm:cloud"}})},
		"Ollama, remote host":   {url: direct(config{Engine: servertest.Ollama, Pages: pages("/api/tags", `{"models":[{"name":"mock-7b","remote_host":"https://`+servertest.PrivateValue+`"}]}`)})},
		"LM Studio":             {url: direct(config{Engine: servertest.LMStudio}), lms: `[{"identifier":"other","deviceIdentifier":"a1"},{"identifier":"mock-7b","deviceIdentifier":null}]`, local: true},
		"LM Link":               {url: direct(config{Engine: servertest.LMStudio}), lms: `[{"identifier":"mock-7b","deviceIdentifier":"a1"}]`},
		"LM Studio, lms fails":  {url: direct(config{Engine: servertest.LMStudio}), lms: "error"},
		"llama-swap":            {url: servertest.StartSwap(t, servertest.Swap{ID: "m"}, llama), local: true},
		"llama-swap, peer":      {url: servertest.StartSwap(t, servertest.Swap{ID: "p/m", Meta: `{"type":"peer","peerID":"p"}`}, llama)},
		"llama-swap, selector":  {url: servertest.StartSwap(t, servertest.Swap{ID: "any", Meta: `{"type":"selector"}`}, llama)},
		"llama-swap, its proxy": {url: servertest.StartSwap(t, servertest.Swap{ID: "m", Address: "http://" + servertest.PrivateValue + ".invalid:1"}, llama)},
		"RPC":                   {url: servertest.StartRouter(t, llama, "llama-server", "--rpc", servertest.PrivateValue+".invalid:1")},
	} {
		onlyPrograms(t, map[string]string{"nvidia-smi": oneCard, "lms": tc.lms})
		target := local(tc.url)
		if tc.local {
			if o := complete(t, target, small()); o.Setup.Accelerator != "1 × Fake 1" || !o.readPower() {
				t.Errorf("%s: a local model has %+v", name, o.Setup)
			}
			continue
		}
		if err := attempt(t.Context(), t, target, small()).err; !errors.Is(err, ErrNeedHardware) {
			t.Errorf("%s: without hardware the error is %v", name, err)
		}
		target.Stated.Hardware = "theirs"
		o := complete(t, target, small())
		text := encoded(t, o.runs)
		if o.Setup.Machine != nil || o.Setup.Accelerator != "" || o.readPower() || o.metric(schema.HostMemory, "") != nil ||
			o.warnings == "" || strings.Contains(text, servertest.PrivateValue) {
			t.Errorf("%s: warned %q, and recorded %s", name, o.warnings, text)
		}
	}
}

func TestOllamaSaysWhereTheModelIs(t *testing.T) {
	onlyPrograms(t, map[string]string{"nvidia-smi": oneCard})
	for _, tc := range []struct {
		vram         any
		stated, want string
	}{
		{0, "", "CPU only, offload , energy false"},
		{0, "RTX 3090", "RTX 3090, offload , energy false"},
		{"null", "", "1 × Fake 1, offload , energy true"},
		{6200, "", "1 × Fake 1, offload 62, energy true"},
		{9999, "", "1 × Fake 1, offload 99, energy true"},
		{10000, "", "1 × Fake 1, offload 100, energy true"},
	} {
		loaded := fmt.Sprintf(`{"models":[{"name":"mock-7b","size":10000,"size_vram":%v}]}`, tc.vram)
		target := local(servertest.Start(t, config{Engine: servertest.Ollama, Pages: pages("/api/ps", loaded)}).URL)
		target.Stated.Accelerator = tc.stated
		o := complete(t, target, small())
		got := fmt.Sprintf("%s, offload %s, energy %v", o.Setup.Accelerator, o.Setup.Settings[record.SettingGPUOffload], o.readPower())
		if got != tc.want {
			t.Errorf("got %q, want %q", got, tc.want)
		}
	}
}

func TestAppleChipIsTheAccelerator(t *testing.T) {
	onlyPrograms(t, nil)
	for layers, want := range map[string]string{"99": "1 × Apple M3 Max", "0": schema.NoAccelerator} {
		s := Session{server: new(client.Client), setup: record.Setup{Machine: &record.Machine{CPU: "Apple M3 Max"}, Settings: map[string]string{schema.SettingGPULayers: layers}}}
		if s.describeAccelerator(t.Context()); s.setup.Accelerator != want || host.Name(s.setup.Machine) != "Apple M3 Max" {
			t.Errorf("with %s layers: %q on %q", layers, s.setup.Accelerator, host.Name(s.setup.Machine))
		}
	}
}

func TestIdleIntegratedGPUIsNoAccelerator(t *testing.T) {
	onlyPrograms(t, map[string]string{"amd-smi": `[
		{"gpu":0,"asic":{"market_name":"Radeon X"},"power":{"socket_power":200},"mem_usage":{"used_vram":9000,"total_vram":32768}},
		{"gpu":1,"asic":{"market_name":"AMD Radeon Graphics"},"power":"N/A","mem_usage":{"used_vram":15,"total_vram":512}}]`})
	o := complete(t, local(servertest.Start(t, config{}).URL), small())
	if power := o.Rounds[0].Telemetry.GPUPowerW[0]; power != 200 {
		t.Errorf("the power is %v W, want that of the card", power)
	}
	if s := o.Setup; s.Accelerator != "1 × Radeon X" || s.Settings[schema.SettingGPUCount] != "1" || !strings.HasSuffix(s.Hardware, " · 1 × Radeon X") || len(s.Machine.GPUs) != 2 {
		t.Errorf("got %+v", s)
	}
}

// The card draws 100 W until it has been read as often as it takes to see the load.
func TestEnergyLeavesOutTimeBeforeTheRound(t *testing.T) {
	const script = `#!/bin/sh
case "$1" in %s|*compute-apps*) exit 2;; esac
read -r seen <"$HOME/seen"; echo "$seen." >"$HOME/seen"
case "$seen" in %s*) watts=400;; *) watts=100;; esac
echo "0, GPU-a, NVIDIA H200, 580.1, $watts, 550.00, 1024, 8192, 70, 0x0000000000000025"
`
	for driver, tc := range map[string]struct {
		refused string
		// idle counts the reading that finds the card, and those of the round that are early.
		idle int
	}{"with instant power": {"none", 2}, "without": {"*instant*", 3}} {
		dir := onlyPrograms(t, nil)
		text := fmt.Sprintf(script, tc.refused, strings.Repeat(".", tc.idle))
		if err := os.WriteFile(filepath.Join(dir, "nvidia-smi"), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
		s := Session{server: new(client.Client), setup: record.Setup{Settings: map[string]string{}}}
		_, s.gpus, _ = host.Describe(t.Context())
		s.describeAccelerator(t.Context())
		round := record.Round{Requests: []record.Request{{FirstS: 1, LastS: 3, EndS: 3, OutputTokens: new(600)}}}
		for i := range 6 {
			s.sampleMachine(t.Context(), &round.Telemetry, time.Duration(i)*(sampleInterval+time.Millisecond))
		}
		o := outcome{Run: &record.Run{Rounds: []record.Round{round}}}
		if joules, limit := o.value(t, schema.Energy), s.setup.Settings[schema.SettingPowerLimit]; joules != 2 || limit != "550" {
			t.Errorf("%s: %v J a token under a limit of %q W, want 2 and 550", driver, joules, limit)
		}
		o.wantCaveat(t, "The GPU was throttled during the run, by its power limit and heat.")
	}
}
