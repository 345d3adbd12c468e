package host

import (
	"net"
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
	"-tp":            "tensor_parallel", "--tensor-parallel-size": "tensor_parallel",
	"-dev": SettingDevice, "--device": SettingDevice,
}

// SettingDevice is the server's own choice of devices.
const SettingDevice = "device"

const valueType = "v_type"

// Settings returns what a server's command line says about its setup. A flag
// that is absent stays unknown, because defaults change and the environment can
// override them.
func Settings(args []string) map[string]string {
	settings := map[string]string{}
	for i, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		name := flagSettings[strings.ReplaceAll(flag, "_", "-")]
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if name != "" && plainValue(value) {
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
	for i, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		if flag != "--rpc" {
			continue
		}
		if !joined && i+1 < len(args) {
			value = args[i+1]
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
