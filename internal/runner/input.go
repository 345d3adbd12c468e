package runner

import (
	"fmt"
	"io"
	"os"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/runner/prompt"
)

// ReadPlanFile returns the bytes of a plan.
func ReadPlanFile(path string) ([]byte, error) { return readBounded(path, limits.MetaBytes) }

// ReadSuite loads the user's suite.
func ReadSuite(path string) (*prompt.Suite, error) {
	data, err := readBounded(path, limits.FileBytes)
	if err != nil {
		return nil, err
	}
	return prompt.ParseSuite(path, data)
}

func readBounded(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if err == nil && int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is over %d MiB", path, limit>>20)
	}
	return data, err
}
