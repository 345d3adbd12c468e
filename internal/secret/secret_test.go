package secret

import (
	"strings"
	"testing"
)

func TestCredentialsAreFoundAndBlanked(t *testing.T) {
	const value = "Zq81mWv07Lk2"
	for _, text := range []string{
		`{"api_key": "§"}`, `{"admin_api_key":"§","b":1}`, `{"apiKey": "§"}`, "{\"api_key\":\n  \"§\"}", `{\"api_key\": \"§\"}`,
		`api-key: §`, `OPENAI_API_KEY=§ vllm`, `Namespace(api_key='§', x=1)`, `http://h/v1?api_key=§&a=1`,
		`serve --api-key § --port 1`, `["--api-key", "§"]`, `HF_TOKEN=§`, `"access_token": "§"`,
		`Authorization: Bearer §`, `"Bearer §"`, `with bearer § again`,
		`https://me:§@host.invalid/`, `https:\/\/me:§@host.invalid`, `redis://:§@host.invalid`,
	} {
		leaking := []byte(strings.ReplaceAll(text, "§", value))
		got := string(Redact(leaking, Scan(leaking)))
		if want := strings.ReplaceAll(text, "§", Blank); got != want || len(Scan([]byte(got))) > 0 {
			t.Errorf("got %s, want %s, and no hit in that", got, want)
		}
	}
	for _, prefix := range []string{"hf_", "sk-", "sk-proj-", "ghp_"} {
		if hits := Scan([]byte("used " + prefix + strings.Repeat(value, 3))); len(hits) != 1 || hits[0].Start != len("used ") {
			t.Errorf("%s: got %v", prefix, hits)
		}
	}
}

func TestOrdinaryTextIsNoCredential(t *testing.T) {
	for _, text := range []string{
		`{"api_key": null, "b": "x"}`, `{"api_key": "", "b": "x"}`, `{"api_key": "EMPTY"}`, `api_key=None,`, "api_key:\nmodel: x",
		`--api-key $KEY`, `--api-key <key>`, `--api-key --port 1`, `"api_key": "***"`, `api_key="sk-no-key-required"`, `"api_keys": []`,
		`the bearer of bad news`, `Bearer token`, `"authorization": false`, `http://host:8080/a@b`, `ssh://git@host/repo`,
		`"prompt_tokens": 12`, `task-0123456789012345678901234567890`, `"hf_dataset_name": "x"`,
	} {
		if hits := Scan([]byte(text)); len(hits) > 0 {
			t.Errorf("%s: got %v", text, hits)
		}
	}
}

func TestOverlappingCredentialsAreBlankedWhole(t *testing.T) {
	text := []byte("http://me:api_key=ab@host/tail next")
	if got := string(Redact(text, Scan(text))); got != "http://me:REDACTED next" {
		t.Errorf("got %q", got)
	}
}
