package host

import (
	"iter"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/schema"
)

// flagSettings lists the only server flags whose values are read: those of
// llama-server, vLLM and SGLang that their HTTP interfaces do not report.
var flagSettings = map[string]string{
	"-ctk": schema.SettingKVType, "--cache-type-k": schema.SettingKVType, "--kv-cache-dtype": schema.SettingKVType,
	"-ctv": valueType, "--cache-type-v": valueType,
	"-ngl": schema.SettingGPULayers, "--gpu-layers": schema.SettingGPULayers, "--n-gpu-layers": schema.SettingGPULayers,
	"-t": schema.SettingThreads, "--threads": schema.SettingThreads,
	"-b": schema.SettingBatch, "--batch-size": schema.SettingBatch, "--max-num-batched-tokens": schema.SettingBatch,
	"-fa": schema.SettingFlashAttn, "--flash-attn": schema.SettingFlashAttn,
	"--spec-type":        schema.SettingSpeculation,
	"--spec-draft-n-max": schema.SettingDraftTokens, "--draft-max": schema.SettingDraftTokens,
	"--max-num-seqs": schema.SettingSlots,
	"-tp":            schema.SettingTensorParallel, "--tensor-parallel-size": schema.SettingTensorParallel,
	"-dev": SettingDevice, "--device": SettingDevice,
}

// SettingDevice is the server's own choice of devices.
const SettingDevice = "device"

const valueType = "v_type"

// engineWord matches the word of a command at which an engine's own arguments start.
var engineWord = regexp.MustCompile(`(?i)(^|[\\/])(llama-server(\.exe)?|vllm|sglang(\.launch_server)?)$`)

// numeric lists the settings that are counts. Another value is that of a flag of
// ssh, docker or the like with the same letter, and may be a host's name.
var numeric = []string{schema.SettingThreads, schema.SettingBatch, schema.SettingSlots, schema.SettingDraftTokens, schema.SettingTensorParallel}

// flags yields each word of a command line with the value that it would have as a flag.
func flags(args []string) iter.Seq2[string, string] {
	return func(yield func(flag, value string) bool) {
		for i, arg := range args {
			flag, value, joined := strings.Cut(arg, "=")
			if !joined && i+1 < len(args) {
				value = args[i+1]
			}
			if !yield(flag, value) {
				return
			}
		}
	}
}

// Settings returns what a server's command line says about its setup. A flag
// that is absent stays unknown, because defaults change and the environment can
// override them.
func Settings(args []string) map[string]string {
	settings := map[string]string{}
	// What comes before the engine is for a wrapper, as in `srun -t 60 llama-server`.
	for flag, value := range flags(args[max(0, slices.IndexFunc(args, engineWord.MatchString)):]) {
		name := flagSettings[strings.ReplaceAll(flag, "_", "-")]
		if _, err := strconv.Atoi(value); name != "" && plainValue(value) && (err == nil || !slices.Contains(numeric, name)) {
			settings[name] = value
		}
	}
	if k, v := settings[schema.SettingKVType], settings[valueType]; k != "" && v != "" {
		if delete(settings, valueType); k != v {
			settings[schema.SettingKVType] = k + "/" + v
		}
	}
	return settings
}

// RPCHosts returns the hosts to which a llama-server's command line hands layers.
func RPCHosts(args []string) []string {
	var hosts []string
	for flag, value := range flags(args) {
		if flag != "--rpc" {
			continue
		}
		for address := range strings.SplitSeq(value, ",") {
			if host, _, err := net.SplitHostPort(address); err == nil {
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}

// plainValue refuses the next flag, and anything that could be a path or an address.
func plainValue(value string) bool {
	return value != "" && (value[0] != '-' || value == "-1") && !strings.ContainsAny(value, `/\:. `)
}
