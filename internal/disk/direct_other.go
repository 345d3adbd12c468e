//go:build !linux

package disk

import (
	"io/fs"
	"os"
)

// direct is Linux's short cut. Other systems leave everything to os.Root.
type direct struct{}

func newDirect(*os.Root) direct { return direct{} }

func (direct) close() {}

func (direct) open(string, int, fs.FileMode) *os.File { return nil }

func (direct) read(string, func(int64) []byte) ([]byte, bool) { return nil, false }
