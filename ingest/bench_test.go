package ingest_test

import (
	"cmp"
	"os"
	"testing"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/disk"
)

// BenchmarkLoad is for profiling. It loads the starter, or $BENCHBOOK_BENCH_ARCHIVE.
func BenchmarkLoad(b *testing.B) {
	fsys, err := disk.OpenRoot(cmp.Or(os.Getenv("BENCHBOOK_BENCH_ARCHIVE"), "../archive"))
	if err != nil {
		b.Fatal(err)
	}
	defer fsys.Close()
	b.ReportAllocs()
	for b.Loop() {
		if _, err := ingest.Load(b.Context(), fsys, ingest.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
