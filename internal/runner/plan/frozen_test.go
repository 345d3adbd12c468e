package plan

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/benchbook/benchbook/internal/runner"
)

// A new key needs a frozen plan that uses it.
func TestFrozenPlansUseEveryKey(t *testing.T) {
	plans, err := filepath.Glob("../../../cmd/benchbook/testdata/frozen*/archive/plans/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var all []byte
	for _, name := range plans {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, text...)
	}
	var keys []string
	new(runner.Load).Flags().VisitAll(func(f *pflag.Flag) { keys = append(keys, strings.ReplaceAll(f.Name, "-", "_")) })
	for _, part := range []any{file{}, arm{}, server{}, server{}.Stated} {
		for field := range reflect.TypeOf(part).Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		if key != "" && key != "-" && !regexp.MustCompile(`\b`+key+`:`).Match(all) {
			t.Errorf("no frozen plan has the key %s", key)
		}
	}
}
