package main

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/intake"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// A factFlag is a flag of add that states a key of the sidecar.
type factFlag struct {
	name, key, usage string
	number           bool
}

// factUsage has the help of each fact whose label does not say enough.
var factUsage = map[string]string{
	schema.FieldAccelerator:   "the `DEVICES` that the runs used, such as \"1 × RTX 3090\" or \"CPU only\"",
	schema.FieldQuant:         "its quantisation's `NAME`",
	schema.FieldEngine:        "the server's or library's `NAME`",
	schema.FieldEngineVersion: "its `VERSION` or build",
	schema.FieldBackend:       "its backend's `NAME`, such as CUDA or Vulkan",
	schema.FieldDate:          "the `DAY` of the measurement, such as 2026-03-01, or an RFC 3339 time",
}

func flagOfFact(f schema.Field, _ int) factFlag {
	usage := cmp.Or(factUsage[f.Name], "the "+strings.ToLower(f.Label)+"'s `NAME`")
	return factFlag{name: strings.ReplaceAll(f.Name, "_", "-"), key: f.Name, usage: usage}
}

// factFlags are in the order in which the sidecar is written.
var factFlags = append(lo.Map(schema.FactFields(), flagOfFact), []factFlag{
	{name: "suite", key: "workload.suite", usage: "the `NAME` of a fixed set of prompts"},
	{name: "input-tokens", key: "workload.input_tokens", usage: "`N` tokens in each prompt", number: true},
	{name: "output-tokens", key: "workload.output_tokens", usage: "`N` tokens in each reply", number: true},
	{name: "depth", key: "workload.depth", usage: "`N` tokens in the context before each prompt", number: true},
	{name: "concurrency", key: "workload.concurrency", usage: "`N` requests at once", number: true},
	{name: "clock", key: "clock", usage: "`WHO` timed the figures: client, server, engine or unknown"},
	{name: "study", key: "study", usage: "the `NAME` of a study that the runs belong to"},
	{name: "arm", key: "arm", usage: "the `NAME` of their arm in that study"},
	{name: "baseline", key: "baseline", usage: "the `ARM` that the others are measured against"},
	{name: "credit", key: "credit.publisher", usage: "the `NAME` of whoever published the result"},
	{name: "source", key: "credit.source", usage: "`WHERE` it was published"},
	{name: "licence", key: "credit.licence", usage: "the `TERMS` on which it was published"},
	{name: "encoding", key: "encoding", usage: "the `NAME` of the encoding of a file that is not UTF-8, such as windows-1252"},
	{name: "note", key: "notes", usage: "`TEXT` to show with the figures"},
	{name: "duplicate-of", key: "duplicate_of", usage: "the `FILE` of the archive that this one knowingly repeats"},
	{name: "supersedes", key: "supersedes", usage: "the `FILE` or run of the archive that this one replaces"},
}...)

// addFileFlags gives a command the flags that name a new file and state its facts.
func (o *addOptions) addFileFlags(cmd *cobra.Command) {
	cmd.PreRunE = o.readFileFlags
	cmd.Flags().StringVar(&o.Name, "name", "", "the file's `NAME` in the archive, for its run ids and path rules")
	cmd.Flags().StringVar(&o.Into, "into", "", "its `FOLDER` below results/, or benchbook-added/ in place")
	for _, f := range factFlags {
		if f.number {
			cmd.Flags().Uint(f.name, 0, f.usage)
		} else {
			cmd.Flags().String(f.name, "", f.usage)
		}
	}
	cmd.Flags().StringArray("setting", nil, "a `NAME=VALUE` of the engine, such as context=8192; may be repeated")
}

func (o *addOptions) readFileFlags(cmd *cobra.Command, _ []string) error {
	o.archiveNamed = cmd.Flags().Changed("archive")
	o.Into, o.Name = strings.TrimSuffix(filepath.ToSlash(o.Into), "/"), filepath.ToSlash(o.Name)
	if err := cmp.Or(intake.CheckPath(o.Into), intake.CheckPath(o.Name)); err != nil {
		return usageError{err}
	}
	for _, f := range factFlags {
		flag := cmd.Flags().Lookup(f.name)
		switch value, keys := flag.Value.String(), strings.Split(f.key, "."); {
		case !flag.Changed:
		case strings.TrimSpace(value) == "":
			return usagef("--%s is empty", f.name)
		case f.number:
			o.Facts.Set(yamltext.Literal(value), keys...)
		default:
			o.Facts.Set(yamltext.Scalar(value), keys...)
		}
	}
	settings, _ := cmd.Flags().GetStringArray("setting") // It fails only for a flag that is not there.
	for _, setting := range settings {
		name, value, err := splitSetting(setting)
		if err != nil {
			return err
		}
		o.Facts.Set(yamltext.Scalar(value), "settings", name)
	}
	if err := o.Facts.Check(cmd.Context()); err != nil {
		return usageError{err}
	}
	return nil
}
