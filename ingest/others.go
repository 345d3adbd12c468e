package ingest

import (
	"path"
	"regexp"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/telemetry"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// kindsByName lists the extensions, and a few whole names, of files that are never results.
var kindsByName = func() map[string]schema.FileKind {
	kinds := map[string]schema.FileKind{}
	for kind, list := range map[schema.FileKind]string{
		schema.FileScript: ".py .pyi .sh .bash .zsh .fish .ps1 .bat .cmd .js .mjs .cjs .ts .jsx .tsx .vue .css .go .rs .c .cc .cpp .h .hpp .cu .java .rb .pl .lua " +
			".r .jl .sql .nix .mk .cmake .toml .lock .jinja .j2 .patch .diff .sbatch .slurm .dockerfile makefile dockerfile containerfile justfile",
		schema.FileMedia:   ".png .jpg .jpeg .gif .webp .avif .heic .bmp .tif .tiff .ico .svg .pdf .mp4 .m4v .mov .mkv .webm .avi .mp3 .wav .flac .ogg .m4a",
		schema.FileWeights: ".gguf .ggml .safetensors .pt .pth .ckpt .onnx .h5 .npz .npy .tflite .engine .llamafile",
		schema.FileBinary:  ".tar .tgz .xz .bz2 .zst .7z .rar .pyc .so .dll .dylib .exe .whl .parquet .arrow .pkl .sqlite .db .nsys-rep .woff .woff2 .ttf",
	} {
		for name := range strings.FieldsSeq(list) {
			kinds[name] = kind
		}
	}
	return kinds
}()

// kindByName returns the kind of a file that its name shows to be no result, or "".
func kindByName(file string) schema.FileKind {
	if ext := layout.Extension(file); ext != "" {
		return kindsByName[ext]
	}
	return kindsByName[strings.ToLower(path.Base(file))]
}

// misnamed reports a small file that holds results although its name says otherwise. Output
// is often named after a model file or after llama.cpp, and a sidecar marks any file as
// meant. Other scripts are not looked into, as they may quote results.
func (l *loader) misnamed(file string, kind schema.FileKind) bool {
	if kind != schema.FileWeights && !strings.HasSuffix(strings.ToLower(file), "llama.cpp") && !l.hasSidecar(file) {
		return false
	}
	return l.holdsToolOutput(file)
}

var (
	// measurementWords are those by which any tool or person names a speed or a latency, without
	// underscores. One regular expression for them takes a tenth of a load.
	measurementWords = strings.Fields(`tok/s toks/s token/s tokens/s tokpers tokspers tokenpers tokenspers persecond tps throughput ttft tpot latency
		avgts evalrate evalduration "decode" "prefill" "metrics" "runs" "benchmarks"`)
	shortUnit = regexp.MustCompile(`t/s\b`)
	// settingsName matches the end of a name that leaves no doubt, setupWord a weaker sign anywhere in it,
	// and resultWord what outweighs that.
	settingsName = regexp.MustCompile(`(meta|metadata|manifest|config)$`)
	setupWord    = regexp.MustCompile(`(^|[^a-z])(meta|metadata|config|configs|info|sysinfo|manifest|system|env|environment|settings|specs?|params|args|hardware|package|compose|tokenizer)([^a-z]|$)`)
	resultWord   = regexp.MustCompile(`meta.llama|(results?|throughput|latency)[^a-z]*$`)
)

// describesSetup goes by a file's name. Where the content could be a result, the name must
// leave no doubt.
func describesSetup(file string, likeResult bool) bool {
	stem := strings.ToLower(telemetry.Stem(path.Base(file)))
	return settingsName.MatchString(stem) || !likeResult && setupWord.MatchString(stem) && !resultWord.MatchString(stem)
}

// mentionsMeasurement reports whether the start of a text could be that of a result.
func mentionsMeasurement(content []byte) bool {
	head := strings.ReplaceAll(strings.ToLower(string(content[:min(len(content), 64<<10)])), "https", "")
	joined := strings.NewReplacer(" /", "/", "/ ", "/", " per ", "per", "_", "").Replace(head)
	return shortUnit.MatchString(head) || text.HasAny(joined, measurementWords)
}

func (l *loader) hasSidecar(file string) bool { return l.exists(file + layout.SidecarSuffix) }
