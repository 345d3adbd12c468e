package host

import (
	"context"
	"os"
	"path/filepath"

	"github.com/samber/lo"
)

// LMStudioRunsHere reports whether LM Studio has loaded a model on this machine, and
// whether that could be told. With LM Link its local API also serves the models of
// other machines, and only its program lms says which is which.
func LMStudioRunsHere(ctx context.Context, model string) (here, known bool) {
	programs := []string{"lms"}
	if home, err := os.UserHomeDir(); err == nil {
		programs = append(programs,
			filepath.Join(home, ".lmstudio", "bin", "lms"), filepath.Join(home, ".cache", "lm-studio", "bin", "lms"))
	}
	program, _ := lo.Find(programs, installed)
	out, _ := output(ctx, program, "ps --json") // After a failure no model is listed.
	for _, loaded := range parseJSON(out) {
		if loaded["identifier"] == model || loaded["modelkey"] == model {
			if here = true; loaded["deviceidentifier"] != "" {
				return false, true
			}
		}
	}
	return here, here
}
