package main

import (
	"cmp"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/runner/client"
	"github.com/benchbook/benchbook/schema"
)

// measureOptions are the flags that run and remeasure share.
type measureOptions struct {
	target   runner.Target
	load     runner.Load
	dryRun   bool
	settings []string
	// header starts the record. Seeded is set if the user chose its seed.
	header record.Record
	seeded bool
	// workloadFlags are those that a plan's file takes the place of.
	workloadFlags *pflag.FlagSet
}

// statedUsage has the help of each fact whose label does not say enough.
var statedUsage = map[string]string{
	schema.FieldHardware:    "the machine's `NAME`; needed for a remote server (default: this machine's parts)",
	schema.FieldAccelerator: "the `DEVICES` that the server uses, such as \"1 × RTX 3090\" or \"CPU only\"",
	schema.FieldBackend:     "record this `NAME` as the engine's backend, such as CUDA or Vulkan",
}

func (o *measureOptions) bind(cmd *cobra.Command) {
	f, t := cmd.Flags(), &o.target
	f.SortFlags, cmd.PreRunE = false, o.complete
	f.StringVar(&t.URL, "url", "", "the server's `URL`, such as http://localhost:8080; a key comes from "+client.KeyVariable)
	f.StringVar(&t.Model, "model", "", "which served `MODEL` to measure, if there are several")
	o.workloadFlags = o.load.Flags()
	f.AddFlagSet(o.workloadFlags)
	f.Int64Var(&o.header.Seed, "seed", 0, "this `NUMBER` decides the text of the prompts (default: random, and recorded)")
	for _, field := range schema.SetupFields() {
		usage := cmp.Or(statedUsage[field.Name], "record this `NAME` as the "+strings.ToLower(field.Label))
		f.StringVar(t.Stated.Facts()[field.Name], runner.Flag(field), "", usage)
	}
	f.StringArrayVar(&o.settings, "setting", nil, "record a setting of the server as `NAME=VALUE`, such as kv_type=f16; may be repeated")
	f.BoolVar(&t.Remote, "remote", false, "the server only seems local, so record nothing about this machine")
	f.DurationVar(&t.Timeout, "timeout", runner.DefaultTimeout, "fail a request that goes this long without a token")
	f.DurationVar(&t.Wait, "wait", 0, "wait this long for a server that is starting or loading")
	f.BoolVar(&o.dryRun, "dry-run", false, "print what would be measured, and send nothing")
}

// complete validates the flags and fills in what follows from them.
func (o *measureOptions) complete(cmd *cobra.Command, args []string) error {
	f, t := cmd.Flags(), &o.target
	t.Key = os.Getenv(client.KeyVariable)
	switch {
	case t.Timeout <= 0 || t.Wait < 0:
		return usagef("--timeout must be above zero, and --wait cannot be negative")
	case (f.Changed("requests") && o.load.Requests < 1) || o.load.Repeats < 1:
		return usagef("--requests and --repeats must be at least 1")
	}
	if _, err := client.New(t.URL, t.Key, t.Timeout); err != nil && t.URL != "" {
		return usageError{err}
	}
	t.Stated.Settings = map[string]string{}
	for _, setting := range o.settings {
		name, value, err := splitSetting(setting)
		if err != nil {
			return err
		}
		t.Stated.Settings[name] = value
	}
	if err := o.load.TakeFlags(f); err != nil {
		return usageError{err}
	}
	if o.seeded = f.Changed("seed"); !o.seeded {
		o.header.Seed = rand.Int64N(1e9)
	}
	o.header.Format, o.header.Benchbook = record.Version, cmd.Root().Version
	o.header.Command = t.Recordable(commandLine(cmd, args))
	return o.load.ReadSuite("")
}

// defaultSeed takes a seed from a plan or an old run, if that has one and the user gave none.
func (o *measureOptions) defaultSeed(text string) {
	if seed, err := strconv.ParseInt(text, 10, 64); err == nil && !o.seeded {
		o.header.Seed = seed
	}
}

// commandLine spells out the command from the flags that were set.
func commandLine(cmd *cobra.Command, args []string) []string {
	words := append(strings.Fields(cmd.CommandPath()), args...)
	cmd.Flags().Visit(func(f *pflag.Flag) {
		name := "--" + f.Name
		switch list, isList := f.Value.(pflag.SliceValue); {
		case f.Value.Type() == "stringArray":
			for _, value := range list.GetSlice() {
				words = append(words, name, value)
			}
		case isList:
			words = append(words, name, strings.Join(list.GetSlice(), ","))
		case f.NoOptDefVal == "":
			words = append(words, name, f.Value.String())
		case f.NoOptDefVal == f.Value.String():
			words = append(words, name)
		}
	})
	return words
}
