package runner

import (
	"maps"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/secret"
)

// § stands for a key, which must be blanked while every other word is kept.
func TestKeysAreBlankedAndTheCommandIsKept(t *testing.T) {
	for _, command := range []string{
		"vllm¦serve¦org/m¦--api-key¦§¦§¦§¦--port¦1",
		"serve¦--api-keys¦§¦§¦-ngl¦99",
		"docker¦run¦--hostname¦§¦image¦--hf-token¦§¦org/m",
		"docker¦run¦--env=MY_SECRET=§¦-e¦APIKEY=§¦image",
		"sh¦-c¦VLLM_API_KEY=§ vllm serve org/m --port 1",
		"sh¦-c¦MY_TOKEN=§ serve",
		"bash¦-lc¦export A=1 MY_TOKEN=§; exec serve --api-key § § -ngl 99 && echo done",
		"sh¦-c¦serve --api-key § §; echo done",
		"sh¦-c¦serve --api-key=§ -m a.gguf | tee log",
		"sh¦-c¦serve --api-key § \\\n  § \\\n  --port 1\necho done",
		`sh¦-c¦docker run image sh -c 'MY_SECRET=§ serve --api-key § §' --rm`,
	} {
		for _, key := range []string{"sesame", "-" + strings.Repeat("Zq81", 5), "c2VzYW1l=="} {
			args := strings.Split(strings.ReplaceAll(command, "§", key), "¦")
			got := strings.Join(new(Target).Recordable(args), "¦")
			if want := strings.ReplaceAll(command, "§", secret.Blank); got != want {
				t.Errorf("with %s: got %q, want %q", key, got, want)
			}
		}
	}
}

func TestAKeyWithSpacesIsBlankedWhole(t *testing.T) {
	for command, want := range map[string]string{
		"docker¦-e¦MY_KEY=open sesame¦image":                 `docker¦-e¦MY_KEY=REDACTED¦image`,
		`sh¦-c¦MY_KEY="open sesame" serve --api-key 'a b' c`: `sh¦-c¦MY_KEY=REDACTED serve --api-key REDACTED REDACTED`,
		`sh¦-c¦/opt/x/serve org/m --api-key $(echo a) -c 1`:  `sh¦-c¦serve org/m --api-key REDACTED -c 1`,
	} {
		if got := strings.Join(new(Target).Recordable(strings.Split(command, "¦")), "¦"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheNamesOfSettingsAreRedacted(t *testing.T) {
	setup := record.Setup{Settings: map[string]string{"lora /home/ann/a": "1", "lora /home/bob/a": "2", "extra": "--api-key a b -c 1"}}
	new(Target).redact(&setup)
	want := map[string]string{"lora …/a": "1", "lora …/a'": "2", "extra": "--api-key REDACTED REDACTED -c 1"}
	if !maps.Equal(setup.Settings, want) {
		t.Errorf("got %v", setup.Settings)
	}
}
