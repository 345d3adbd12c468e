package version

import (
	"runtime/debug"
	"testing"
)

func TestDescribe(t *testing.T) {
	const pseudo = "v0.0.0-20260101000000-0123456789ab"
	commit := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef0123456789abcdef01234567"}
	modified := debug.BuildSetting{Key: "vcs.modified", Value: "true"}
	for _, c := range []struct {
		name, module string
		settings     []debug.BuildSetting
		want         string
	}{
		{"without git", "(devel)", nil, Release},
		{"at the tag", "v" + Release, []debug.BuildSetting{commit}, Release},
		{"at the tag, edited", "v" + Release + "+dirty", []debug.BuildSetting{commit, modified}, Release + "+0123456789ab.modified"},
		{"at another commit", pseudo, []debug.BuildSetting{commit}, Release + "+0123456789ab"},
		{"from a proxy", pseudo, nil, Release + "+0123456789ab"},
	} {
		if got := describe(&debug.BuildInfo{Main: debug.Module{Version: c.module}, Settings: c.settings}); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
