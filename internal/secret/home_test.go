package secret

import (
	"strings"
	"testing"
)

func TestHomeFoldersAreScrubbedInEverySpelling(t *testing.T) {
	for _, home := range []string{
		`/home/ann/`, `/HOME/Ann/`, `/Users/ann/`, `/users/ann/`, `/var/home/ann/`, `/usr/home/ann/`, `/nfs/site/users/ann/`, `/home1/0123/ann/`,
		`/root/`, `/var/root/`, `/run/media/ann/disk/`, `/home/ann.lee/models/big/`, `/home/anné/`, `../../home/ann/`, `\/home\/ann\/`,
		`C:\Users\ann\`, `C:\USERS\ANN\`, `c:\users\ann\`, `c:\users\ann lee\`, `D:/Users/Ann Lee/`, `C:\\Users\\ann\\m\\`, `C:\Users\Ann van Lee\`,
		`C:\Users\O'Neil\`, `\Users\ann\`, `C:\Documents and Settings\ann\`, `/mnt/c/Users/Ann Lee/`, `/c/Users/ann/`,
		`\\wsl$\Ubuntu\home\ann\`, `\\wsl.localhost\Ubuntu-24.04\home\ann\m\`, `\\\\wsl$\\Ubuntu\\home\\ann\\`, `//wsl$/Debian/root/`, `\\nas\homes\ann\`,
		`~ann/`, `~ann/models/`, `~ann\`, `%2Fhome%2Fann/`,
	} {
		for _, text := range []string{"§a.gguf", "ran -m §a.gguf twice", `"§a.gguf"`, "`§a.gguf`", "--model=§a.gguf", "[a](§a.gguf)", "§a,§b", "-I§a", "box:§a", "in _§a_", "**§a**"} {
			if strings.HasPrefix(text, "-I") && home[0] != '/' {
				continue
			}
			if got, want := ScrubHomes(strings.ReplaceAll(text, "§", home)), strings.ReplaceAll(text, "§", "…/"); got != want {
				t.Errorf("%s: got %s, want %s", home, got, want)
			}
		}
	}
}

func TestScrubKeepsTheRestOfTheText(t *testing.T) {
	for text, want := range map[string]string{
		`in C:\Users\ann and then at 40 tok/s`:          `in … and then at 40 tok/s`,
		`C:\Users\Ann Lee`:                              `…`,
		`\\?\C:\Users\ann\a`:                            `…/a`,
		"see /home/ann. Or (/Users/bob), or `/root`":    "see …. Or (…), or `…`",
		`"one\n/home/ann/a"`:                            `"one\n…/a"`,
		`file:///home/ann/a`:                            `file:…/a`,
		`-v /home/ann/m:/root/.cache/m`:                 `-v …/m:…/m`,
		`https://a.invalid/users/ann and /home/ann/a`:   `https://a.invalid/users/ann and …/a`,
		`http://a.invalid/load?file=/home/ann/m/a.gguf`: `http://a.invalid/load?file=…/a.gguf`,
	} {
		if got := ScrubHomes(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, text := range []string{
		"https://a.invalid/users/ann/runs", "[b](HTTPS://a.invalid:8080/Users/ann/home/x?next=/users/bob#/home/a)", "https://a.invalid/~ann/a",
		"a.invalid/users/ann", "a.invalid/~ann/a", "https://a.invalid/root/a", "results/home/a.json/1", "sweep/users/8/a.json",
		"/users/0/rate is 3", "/runs/2/users/count", "~40/s", "~/models/a.gguf", "tok/s/users", "/rootfs/a", "/srv/root/a", "/home", "~~old/new~~",
	} {
		if got := ScrubHomes(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}
