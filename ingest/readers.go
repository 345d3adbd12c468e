package ingest

import (
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/aiperf"
	"github.com/benchbook/benchbook/ingest/internal/format/benchbookrun"
	"github.com/benchbook/benchbook/ingest/internal/format/benchy"
	"github.com/benchbook/benchbook/ingest/internal/format/guidellm"
	"github.com/benchbook/benchbook/ingest/internal/format/llamabatch"
	"github.com/benchbook/benchbook/ingest/internal/format/llamabench"
	"github.com/benchbook/benchbook/ingest/internal/format/llamatimings"
	"github.com/benchbook/benchbook/ingest/internal/format/llmperf"
	"github.com/benchbook/benchbook/ingest/internal/format/matrix"
	"github.com/benchbook/benchbook/ingest/internal/format/mlx"
	"github.com/benchbook/benchbook/ingest/internal/format/offline"
	"github.com/benchbook/benchbook/ingest/internal/format/olir"
	"github.com/benchbook/benchbook/ingest/internal/format/ollama"
	"github.com/benchbook/benchbook/ingest/internal/format/perplexity"
	"github.com/benchbook/benchbook/ingest/internal/format/serving"
	"github.com/benchbook/benchbook/ingest/internal/format/snapshot"
	"github.com/benchbook/benchbook/ingest/internal/format/sweep"
	"github.com/benchbook/benchbook/ingest/internal/format/table"
	"github.com/benchbook/benchbook/ingest/internal/format/trtllm"
)

// readers lists every format. The first reader that is sure of a file gives it its
// format and numbers its runs from 1, so formats with a marker come before those
// told by their shape, and a new one comes last.
var readers = []format.Reader{
	snapshot.Reader,
	olir.Reader{},
	benchbookrun.Reader,
	llamabench.Reader{},
	benchy.Reader,
	serving.VLLM,
	serving.SGLang,
	guidellm.Reader,
	aiperf.Reader,
	ollama.Reader,

	matrix.Reader,
	sweep.Reader,
	table.Reader{},

	// These come after table, which read such files by a column map before they existed.
	llamabench.Headerless{},
	llamabatch.Batched,
	llamabatch.Sweep,
	perplexity.Reader,
	llamatimings.Reader{},
	mlx.Reader,
	llmperf.Reader,
	trtllm.Reader,
	offline.Throughput,
	offline.Latency,
	table.Shipped("llmfit"),
	table.Objects{},
}
