//go:build ignore

// This is `make dist`. The build tag keeps it out of `go install ./...`.
package main

import (
	"fmt"
	"os"

	"github.com/benchbook/benchbook/tools/dist"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: go run tools/dist/main.go DIR [OS/ARCH...]")
		os.Exit(2)
	}
	if err := dist.Build(os.Args[1], os.Args[2:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}
