//go:build ignore

// This is `make dist`, which gives it the platforms. The build tag keeps it out of `go install ./...`.
package main

import (
	"log"
	"os"

	"github.com/benchbook/benchbook/tools/dist"
)

func main() {
	if err := dist.Build("dist", os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
