package ingest

import (
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/aiperf"
	"github.com/benchbook/benchbook/ingest/internal/format/benchbookrun"
	"github.com/benchbook/benchbook/ingest/internal/format/benchy"
	"github.com/benchbook/benchbook/ingest/internal/format/guidellm"
	"github.com/benchbook/benchbook/ingest/internal/format/llamabench"
	"github.com/benchbook/benchbook/ingest/internal/format/matrix"
	"github.com/benchbook/benchbook/ingest/internal/format/olir"
	"github.com/benchbook/benchbook/ingest/internal/format/ollama"
	"github.com/benchbook/benchbook/ingest/internal/format/serving"
	"github.com/benchbook/benchbook/ingest/internal/format/snapshot"
	"github.com/benchbook/benchbook/ingest/internal/format/sweep"
	"github.com/benchbook/benchbook/ingest/internal/format/table"
)

// readers lists every format. A file goes to the first reader that is sure of
// it, so formats with a marker come before those told by their shape.
var readers = []format.Reader{
	snapshot.Reader{},
	olir.Reader{},
	benchbookrun.Reader{},
	llamabench.Reader{},
	benchy.Reader{},
	serving.VLLM,
	serving.SGLang,
	guidellm.Reader{},
	aiperf.Reader{},
	ollama.Reader{},

	matrix.Reader{},
	sweep.Reader{},
	table.Reader{},
}
