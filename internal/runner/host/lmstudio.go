package host

import (
	"context"
	"os"
	"path/filepath"

	"github.com/samber/lo"
)

// WhyLMStudioIsRemote returns "" if LM Studio has loaded a model on this machine, and else why
// it is not taken to. With LM Link its local API also serves the models of other machines, and
// only its program lms says which is which.
func WhyLMStudioIsRemote(ctx context.Context, model string) string {
	programs := []string{"lms"}
	if home, err := os.UserHomeDir(); err == nil {
		programs = append(programs,
			filepath.Join(home, ".lmstudio", "bin", "lms"), filepath.Join(home, ".cache", "lm-studio", "bin", "lms"))
	}
	program, _ := lo.Find(programs, installed)
	out, _ := output(ctx, program, "ps --json") // After a failure no model is listed.
	reason := "LM Studio can serve another machine's model through LM Link, and `lms ps` does not list this one as local"
	for _, loaded := range parseJSON(out) {
		if loaded["identifier"] == model || loaded["modelkey"] == model {
			if loaded["deviceidentifier"] != "" {
				return "LM Studio passes this model to another machine through LM Link"
			}
			reason = ""
		}
	}
	return reason
}
