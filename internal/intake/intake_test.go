package intake

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/spf13/afero"
	"golang.org/x/text/encoding/unicode"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/disk/disktest"
	"github.com/benchbook/benchbook/internal/yamltext"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// sweep is a file with one run for each number, whose figures follow from it.
func sweep(numbers ...int) []byte {
	var rows []string
	for _, n := range numbers {
		rows = append(rows, fmt.Sprintf(`"g/mtp%d-b512": {"startup": true, "decode_tps": {"code": 10%[1]d.2345, "prose": 9%[1]d.5432}}`, n))
	}
	return []byte("{" + strings.Join(rows, ",\n") + "}\n")
}

func source(name string, data []byte) Source { return Source{Origin: name, Name: name, Data: data} }

func add(t *testing.T, archive afero.Fs, opts Options, sources ...Source) error {
	plan, err := Prepare(t.Context(), archive, sources, opts)
	if err != nil {
		return err
	}
	return plan.Commit(t.Context())
}

func TestAFailureOrKillAtEachWrite(t *testing.T) {
	opts := Options{Update: true}
	opts.Facts.Set(yamltext.Scalar("Desk"), "hardware")
	sources := []Source{source("old.json", sweep(1, 2)), source("new/a.json", sweep(3)), source("new/b.json", sweep(4))}
	start := func() afero.Fs {
		archive := afero.NewMemMapFs()
		must(0, add(t, archive, Options{}, Source{Name: "old.json", Data: sweep(1), Sidecar: []byte("model: Heron\n")}))
		return archive
	}
	whole := start()
	before := must(disktest.Visible(whole))
	must(0, add(t, whole, opts, sources...))
	after := must(disktest.Visible(whole))

	for _, kill := range []bool{false, true} {
		for at := 1; ; at++ {
			archive := &disktest.Fs{Fs: start(), At: at, Kill: kill}
			err := add(t, archive, opts, sources...)
			if !archive.Failed() {
				if at < 30 {
					t.Fatalf("only %d changes were made", at)
				}
				break
			}
			got := must(disktest.Visible(archive.Fs))
			if want := map[bool]map[string]string{true: after, false: before}[err == nil]; !kill && !maps.Equal(got, want) {
				t.Errorf("failure %d gave %v and\n%s", at, err, cmp.Diff(want, got))
			}
			checkWhole(t, got, before, after)
			if err := add(t, archive.Fs, opts, sources...); err != nil || !maps.Equal(must(disktest.Visible(archive.Fs)), after) {
				t.Errorf("after change %d (kill: %t), adding again does not finish: %v", at, kill, err)
			}
		}
	}
}

// checkWhole wants each file in its old or its new state, and no new result
// without its sidecar.
func checkWhole(t *testing.T, got, before, after map[string]string) {
	t.Helper()
	for name, content := range after {
		now, present := got[name]
		if old, was := before[name]; now != content && (now != old || present != was) {
			t.Errorf("%s is %q", name, now)
		}
		if sidecar := name + ".meta.yaml"; now == content && got[sidecar] != after[sidecar] {
			t.Errorf("%s came in before its sidecar", name)
		}
	}
}

func TestOfManyAddsAtOnceOneBringsAMeasurementIn(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	errs := make([]error, 8)
	for i := range errs {
		group.Go(func() {
			archive, held := must(disk.OpenRoot(dir)), must(disk.LockFolder(t.Context(), dir))
			defer archive.Close()
			defer held.Close()
			errs[i] = add(t, archive, Options{}, source(fmt.Sprint(i, ".json"), sweep(1+i%2)))
		})
	}
	group.Wait()
	refused := 0
	for _, err := range errs {
		if errors.Is(err, ErrRefused) {
			refused++
		}
	}
	if files := must(os.ReadDir(filepath.Join(dir, "results"))); len(files) != 2 || refused != 6 {
		t.Errorf("got %v and %v, want two files and six refusals", files, errs)
	}
}

func TestASymlinkCannotLeadAWriteOutside(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	must(0, os.Mkdir(filepath.Join(dir, "results"), 0o777))
	if err := os.Symlink(outside, filepath.Join(dir, "results", "out")); err != nil {
		t.Skip(err)
	}
	archive := must(disk.OpenRoot(dir))
	defer archive.Close()
	err := add(t, archive, Options{Into: "out"}, source("a.json", sweep(1)))
	if written := must(os.ReadDir(outside)); err == nil || len(written) > 0 {
		t.Errorf("got %v, and %v outside", err, written)
	}
}

func TestRedactionKeepsCompressionAndEncoding(t *testing.T) {
	const leaky = `{"g/mtp1-b512": {"startup": true, "decode_tps": {"code": 101.2345},` + "\r\n" + `"memory_log": ["µ --api-key hunter2secret"]}}`
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) func([]byte) []byte {
		return func(text []byte) []byte { return must(unicode.UTF16(order, bom).NewEncoder().Bytes(text)) }
	}
	for name, encode := range map[string]func([]byte) []byte{
		"UTF-8":         bytes.Clone,
		"UTF-8, marked": func(text []byte) []byte { return append([]byte("\ufeff"), text...) },
		"UTF-16LE":      utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":      utf16(unicode.BigEndian, unicode.UseBOM),
		"gzip": func(text []byte) []byte {
			var packed bytes.Buffer
			zw := gzip.NewWriter(&packed)
			must(zw.Write(text))
			must(0, zw.Close())
			return packed.Bytes()
		},
	} {
		archive, s := afero.NewMemMapFs(), source("a.json", encode([]byte(leaky)))
		if !errors.Is(add(t, archive, Options{}, s), ErrRefused) {
			t.Errorf("%s: the credential came in", name)
		}
		err := add(t, archive, Options{Redact: true}, s)
		want := map[string]string{
			"results/a.json":           string(encode([]byte(strings.Replace(leaky, "hunter2secret", "REDACTED", 1)))),
			"results/a.json.meta.yaml": "redacted: true\n",
		}
		if diff := cmp.Diff(want, must(disktest.Visible(archive))); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestALaterSnapshotComesInIfItHasANewRow(t *testing.T) {
	snapshot := func(day string, rows int) Source {
		var runs []string
		for i := range rows {
			runs = append(runs, fmt.Sprintf(`{"id": "r%d", "status": "complete", "decode": 3%[1]d.41592, "prefill": 80%[1]d.5591, "wall": 34.58%[1]d}`, i))
		}
		return source(day+".json", fmt.Appendf(nil, `{"snapshot": %q, "runs": [%s]}`, day, strings.Join(runs, ",")))
	}
	archive := afero.NewMemMapFs()
	must(0, add(t, archive, Options{}, snapshot("2026-03-02", 2)))
	for _, day := range []string{"2026-03-01", "2026-03-03"} {
		if !errors.Is(add(t, archive, Options{}, snapshot(day, 2)), ErrRefused) {
			t.Errorf("%s came in with nothing new", day)
		}
	}
	if err := add(t, archive, Options{}, snapshot("2026-03-04", 3)); err != nil {
		t.Error(err)
	}
}

func TestAnUpdateNeverReplacesWhatCannotBeRead(t *testing.T) {
	archive := afero.NewMemMapFs()
	must(0, afero.WriteFile(archive, "results/a.json", []byte("notes that nobody else has"), 0o666))
	if !errors.Is(add(t, archive, Options{Update: true}, source("a.json", sweep(1))), ErrRefused) {
		t.Error("the file was replaced")
	}
}

func TestCompose(t *testing.T) {
	var flags Facts
	flags.Set(yamltext.Scalar("Desk"), "hardware")
	flags.Set(yamltext.Scalar("MIT"), "credit", "licence")
	for _, c := range []struct{ archived, brought, want string }{
		{"", "hardware: old # why\ncredit: Me\n", "hardware: Desk # why\ncredit:\n  publisher: Me\n  licence: MIT\n"},
		{"", "# Only this.\n", "# Only this.\n\nhardware: Desk\ncredit:\n  licence: MIT\n"},
		{"model: A\n", "model: B\nquant: Q4\n", "model: A\nquant: Q4\nhardware: Desk\ncredit:\n  licence: MIT\n"},
		{"hardware:   Desk\ncredit: {licence: MIT}", "", "hardware:   Desk\ncredit: {licence: MIT}"},
	} {
		var archived []byte
		if c.archived != "" {
			archived = []byte(c.archived)
		}
		if got, err := compose(archived, []byte(c.brought), &flags, false); string(got) != c.want || err != nil {
			t.Errorf("%q and %q: got %q, %v; want %q", c.archived, c.brought, got, err, c.want)
		}
	}
}

func TestExtension(t *testing.T) {
	for text, want := range map[string]string{
		"[\n{}]": ".json", "{}\n": ".json", "{}\n{}\n": ".jsonl", "| a |\n": ".md", "a,b\n1,2\n": ".csv",
		"[12:00] started": ".txt", "Fast, cheap, good.\nPick two.\n": ".txt", "\x1f\x8b": ".gz",
	} {
		if got := extension([]byte(text)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestACredentialThatRedactionMissesIsStillRefused(t *testing.T) {
	coloured := append(sweep(1), "--api-\x1b[1mkey hunter2secret\n"...)
	plan, err := Prepare(t.Context(), afero.NewMemMapFs(), []Source{source("a.json", coloured)}, Options{Redact: true})
	if !errors.Is(err, ErrRefused) || !strings.Contains(fmt.Sprint(plan.Refused), "--redact cannot reach it") {
		t.Errorf("got %+v, %v", plan, err)
	}
}
