package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/version"
)

// app holds the streams and global flags that all commands share.
type app struct {
	archive        string
	stdin          io.Reader
	stdout, stderr io.Writer
}

// notef tells the user something beside a command's output.
func (a *app) notef(format string, args ...any) {
	fmt.Fprintln(a.stderr, "note: "+plain.Line(fmt.Sprintf(format, args...)))
}

// commands lists the constructors of all commands, in the order of the help.
var commands = []func(*app) *cobra.Command{
	// Keeping an archive.
	newInitCommand,
	newAddCommand,
	newSuggestCommand,
	newValidateCommand,
	newChangesCommand,
	newGateCommand,

	// Reading it.
	newSiteCommand,
	newListCommand,
	newCompareCommand,
	newExplainCommand,
	newTableCommand,
	newVersusCommand,
	newCapacityCommand,
	newEstimateCommand,
	newServeCommand,
	newExportCommand,

	// Measuring.
	newRunCommand,
	newRemeasureCommand,
	newGapsCommand,
}

// errReported ends a command with exit status 1 after it has said why.
var errReported = errors.New("already reported")

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "benchbook",
		Short: "Archive, audit and compare LLM inference benchmarks",
		Long: `benchbook keeps benchmark results in a git archive, checks them, measures
servers, and builds a static site that ranks like against like.

Exit status: 0 fine; 1 the archive has errors, or the work failed; 2 wrong usage.`,
		Example: `  benchbook init my-benchmarks
  llama-bench -o json | benchbook add - --hardware "my rig"
  benchbook validate
  benchbook site --out public`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&a.archive, "archive", defaultArchive("."), "the archive's folder `DIR`")
	for _, newCommand := range commands {
		root.AddCommand(newCommand(a))
	}
	a.addCompletions(root)
	return root
}

// execute runs one command line, and returns its exit status. The first
// interrupt cancels the command's context; a second one ends the process.
func execute(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	root := newRoot(&app{stdin: stdin, stdout: stdout, stderr: stderr})
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	// Cobra has checked the command line once a command starts to run.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	case !started || errors.As(err, new(usageError)):
		fmt.Fprintf(stderr, "benchbook: %s\nRun '%s --help' for usage.\n", plain.Lines(err.Error()), cmd.CommandPath())
		return 2
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "benchbook: interrupted")
		return 1
	}
	fmt.Fprintf(stderr, "benchbook: %s\n", plain.Lines(err.Error()))
	return 1
}
