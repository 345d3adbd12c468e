package plan

import (
	"bytes"
	"os"
	"testing"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/runner"
)

// The first release wrote this journal, after one of two rounds. Never edit the files.
func TestJournalOfTheFirstReleaseResumes(t *testing.T) {
	t.Run("among copies", func(t *testing.T) { resumeReleasedJournal(t, "") })
	t.Run("in place", func(t *testing.T) { resumeReleasedJournal(t, "sources: [results]") })
}

func resumeReleasedJournal(t *testing.T, config string) {
	t.Setenv("TEST_SERVER", testServer(t))
	b := &bench{t: t, dir: t.TempDir(), archive: afero.NewMemMapFs()}
	t.Setenv("TMPDIR", b.dir)
	journal, err := os.ReadFile("testdata/released/journal.json")
	if err == nil {
		err = afero.WriteFile(b.archive, "results/.benchbook-plan-09f6375e29892f3d.tmp", journal, 0o600)
	}
	if err == nil {
		err = afero.WriteFile(b.archive, "benchbook.yaml", []byte(config), 0o600)
	}
	if err == nil {
		b.plan, err = Read("testdata/released/plan.yaml", runner.Target{Timeout: runner.DefaultTimeout})
	}
	if err != nil {
		t.Fatal(err)
	}
	name := b.mustRun()
	b.want(name, "a complete 2", "b complete 2")
	for _, run := range b.read(name).Runs {
		if salt := run.Rounds[0].Salt; !bytes.Contains(journal, []byte(salt)) {
			t.Errorf("%s: the first round, %s, is not the journal's", run.ID, salt)
		}
	}
}
