// Package version says which benchbook is running, without linker flags.
package version

import (
	"runtime/debug"
	"strings"
)

// Release is the version of this source. A release's tag is "v" and Release.
const Release = "0.1.0"

// String returns Release and, where the Go toolchain recorded it, the commit
// that was built, such as "0.1.0+3f2a9c1d0b7e.modified". A clean build of the
// release's own tag is plain "0.1.0".
func String() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return Release
	}
	return describe(info)
}

func describe(info *debug.BuildInfo) string {
	if info.Main.Version == "v"+Release {
		return Release
	}
	var commit, modified string
	for _, s := range info.Settings {
		switch {
		case s.Key == "vcs.revision":
			commit = s.Value[:min(len(s.Value), 12)]
		case s.Key == "vcs.modified" && s.Value == "true":
			modified = ".modified"
		}
	}
	// A module proxy serves no repository, but a pseudo-version ends in its commit.
	if parts := strings.Split(info.Main.Version, "-"); commit == "" && len(parts) > 2 {
		commit = parts[len(parts)-1]
	}
	if commit == "" {
		return Release
	}
	return Release + "+" + commit + modified
}
