package secret

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestCredentialsAreFoundAndBlanked(t *testing.T) {
	const value = "Zq81mWv07Lk2"
	for _, text := range []string{
		`{"api_key": "§"}`, `{"admin_api_key":"§","b":1}`, `{"apiKey": "§"}`, "{\"api_key\":\n  \"§\"}", `{\"api_key\": \"§\"}`,
		`api-key: §`, `OPENAI_API_KEY=§ vllm`, `Namespace(api_key='§', x=1)`, `http://h/v1?api_key=§&a=1`,
		`serve --api-key § --port 1`, `["--api-key", "§"]`, `HF_TOKEN=§`, `"access_token": "§"`,
		`GITHUB_TOKEN=§`, `GH_TOKEN=§`, `HUGGING_FACE_HUB_TOKEN=§`, `api_token: §`, `AWS_SECRET_ACCESS_KEY=§`, `Authorization: Basic §`,
		`PGPASSWORD=§ psql`, `export DB_PASSWORD="§"`, "password: §\n", `{"db_passwd": "§", "a": 1}`, `password = § # mine`, `--password §`,
		`Uid=sa;Pwd=§;`, `sshpass -p § ssh`, `curl -s -u me:§ host.invalid`, `SLACK_TOKEN=§`, `SECRET_TOKEN: §`,
		`MYSQL_PWD=§`, `SSHPASS=§ ssh`, `SECRET_KEY=§`, `SECRET_KEY = '§'`, `"secretKey": "§"`, `secret_key_base: §`, `CLIENT_SECRET=§`, `SECRET=§`,
		`Authorization: Bearer §`, `"Bearer §"`, `with bearer § again`,
		`https://me:§@host.invalid/`, `https:\/\/me:§@host.invalid`, `redis://:§@host.invalid`,
	} {
		leaking := []byte(strings.ReplaceAll(text, "§", value))
		got := string(Redact(leaking, Scan(leaking)))
		if want := strings.ReplaceAll(text, "§", Blank); got != want || len(Scan([]byte(got))) > 0 {
			t.Errorf("got %s, want %s, and no hit in that", got, want)
		}
	}
}

func TestNamesAloneAreNoCredentials(t *testing.T) {
	for _, text := range []string{
		`{"x-api-key": api_key, "HUGGING_FACE_HUB_TOKEN": hf_token}`,
		`Client(api_key=api_key)`, `api_key = args.api_key`, `password = getpass()`, `password: str = ""`, `PGPASSWORD=$DB_PASSWORD`,
		`SECRET_KEY = os.environ["SECRET_KEY"]`, `if password == other:`, `Choose a password: it must be long.`, `[sudo] password for ann:`,
		`OLDPWD=/srv PWD=/srv`, `"first_pass": 0.93`, `"ssl_keyfile_password": null`, `The secret: more bandwidth.`, `eos_token = <|endoftext|>`,
		`"time_per_output_token": 0.0123456789012345678901234`, `TIME_TO_FIRST_TOKEN=0.25`, `--password-stdin < file`,
		`{"token": "internationalizations", "logprob": -1}`, `curl -u "me:$PASS" host.invalid`, `OPENAI_API_KEY=local`,
	} {
		if got := blanked(text); got != text {
			t.Errorf("got %s, want %s", got, text)
		}
	}
	if got := blanked("SLACK_TOKEN=" + strings.Repeat("Zq81mWv07Lk2", 2)); got != "SLACK_TOKEN="+Blank {
		t.Errorf("got %s", got)
	}
}

// The tokens are assembled here, so that no scanner finds one in the repository.
func TestTokensAreKnownByTheirPrefixes(t *testing.T) {
	body := strings.Repeat("Zq81mWv07Lk2", 4)
	tokens := []string{"AIza" + "Sy" + body[:33], "AK" + "IA" + strings.Repeat("Q7", 8), "github_pat_" + body[:22] + "_" + body,
		"sk-proj-" + "a-b-c-" + body, "xox" + "b-12-34-" + body, "tskey-" + "auth-" + body}
	for _, prefix := range strings.Fields("hf_ sk- sk-proj- ghp_ gho_ ghu_ ghs_ ghr_ glpat- gsk_ xai- pplx- nvapi- dckr_pat_ npm_ pypi-AgE") {
		tokens = append(tokens, prefix+body)
	}
	for _, token := range tokens {
		for _, text := range []string{"§", "used § here", `"one\n§"`, "t%3D§&", "https://§@host.invalid"} {
			if got, want := blanked(strings.ReplaceAll(text, "§", token)), strings.ReplaceAll(text, "§", Blank); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func blanked(text string) string { return string(Redact([]byte(text), Scan([]byte(text)))) }

func TestEveryValueOfAListIsBlanked(t *testing.T) {
	// § is a random key, and ¶ one that looks like a word.
	fill := strings.NewReplacer("§", "Zq81mWv"+"07Lk2", "¶", "sesame")
	blank := strings.NewReplacer("§", Blank, "¶", Blank)
	for _, text := range []string{
		`serve --api-key ¶ ¶ ¶ ¶ --port 1`, `serve --api-key ¶ ¶`, `--api-key "¶" '¶' -m a`, `--api-key ¶,¶ --port 1`, `--api-key §,§`,
		"--api-key \\\n  ¶ \\\n  ¶ \\\n  --port 1", `sh -c 'serve --api-key ¶ ¶' && echo done`, `serve --api-key ¶ ¶ | tee log`,
		`{"cmd": "serve --api-key ¶ ¶", "model": "a1"}`, `["--api-key", "¶", "¶", "--port", "1"]`, `[\"--api-keys\", \"¶\", \"¶\"]`,
		`{'api_key': ['¶', '¶'], 'model': 'a1'}`, `api_keys: [¶, ¶]`, `LLAMA_API_KEY=§,§ serve`, `{"api_key":"¶","model0123456":1}`,
		"api_keys:\n  - ¶\n  - '¶'\nmodel: a", "- --api-key\n- ¶\n- ¶\n- --port\n- 1",
		`--api-key $FIRST § --port 1`, `["--api-key", "REDACTED", "§"]`,
		`I passed --api-key ¶ § and it was no slower than before.`, "--api-key ¶,Heron3-8B,40.1\n",
		"--hf-token ¶ org/model",
	} {
		if got, want := blanked(fill.Replace(text)), blank.Replace(text); got != want || len(Scan([]byte(got))) > 0 {
			t.Errorf("got %s, want %s, and no hit in that", got, want)
		}
	}
}

func TestAPrivateKeyIsBlankedLineByLine(t *testing.T) {
	line, frame := strings.Repeat("Zq8+", 16), "-----%s OPENSSH PRIVATE "+"KEY-----"
	for _, newline := range []string{"\n", `\n`} {
		block := func(lines ...string) string {
			return fmt.Sprintf(frame+newline+"%s"+newline+frame+newline+"more", "BEGIN", strings.Join(lines, newline), "END")
		}
		if got, want := blanked(block(line, line, "Zq==")), block(Blank, Blank, Blank); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestThereIsNoLimitOnPatterns(t *testing.T) {
	var many []pattern
	for i := range 3 * buckets {
		many = append(many, pattern{kind: fmt.Sprint(i), anchor: fmt.Sprintf("%03d_", i), rest: expr(`\d+`)})
	}
	s := newScanner(many)
	for _, p := range many {
		if hits := s.scan([]byte("a " + p.anchor + "42")); len(hits) != 1 || hits[0].Kind != p.kind {
			t.Errorf("pattern %s: got %v", p.kind, hits)
		}
	}
}

func TestLocate(t *testing.T) {
	token := "gho_" + strings.Repeat("Zq81mWv07Lk2", 3)
	for text, want := range map[string][]Place{
		"{\"generated_texts\": [\"a\", \"§ or §\"],\n\"args\": {\"key\": \"§\"}}": {
			{1, "/generated_texts/1", true}, {1, "/generated_texts/1", true}, {2, "/args/key", false},
		},
		"{}\n" + `{"messages": [{"content": [{"text": "§"}]}]}`: {{2, "/messages/0/content/0/text", true}},
		`{"choices": [{"message": {"content": "§"}}]}`:          {{1, "/choices/0/message/content", true}},
		`{"response": {"headers": {"token": "§"}}}`:             {{1, "/response/headers/token", false}},
		`{"prompts": {"§": {"a": "§"}}}`:                        {{1, "", false}, {1, "", false}},
		`{"prompts": {"§": 1}}`:                                 {{1, "", false}},
		`{"output": "§"}`:                                       {{1, "/output", false}},
		"a log\nprompt: §":                                      {{2, "", false}},
		`{"prompt": "a" §`:                                      {{1, "", false}},
	} {
		data := []byte(strings.ReplaceAll(text, "§", token))
		if got := Locate(data, Scan(data)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func BenchmarkScan(b *testing.B) {
	row := `{"prompt_tokens": 512, "output_tokens": 128, "ttft_ms": 41.25, "itls": [0.0121, 0.0119, 0.0123], "api_key": null, ` +
		`"generated_text": "The key to a basic benchmark is to bear in mind what it measures, and to repeat it often enough."}` + "\n"
	text := bytes.Repeat([]byte(row), 1<<15)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Scan(text)
	}
}

func TestOrdinaryTextIsNoCredential(t *testing.T) {
	for _, text := range []string{
		`{"api_key": null, "b": "x"}`, `{"api_key": "", "b": "x"}`, `{"api_key": "EMPTY"}`, `api_key=None,`, "api_key:\nmodel: x",
		`--api-key $KEY`, `--api-key <key>`, `--api-key --port 1`, `"api_key": "***"`, `api_key="sk-no-key-required"`, `"api_keys": []`,
		`the bearer of bad news`, `Bearer token`, `"authorization": false`, `http://host:8080/a@b`, `ssh://git@host/repo`,
		`"prompt_tokens": 12`, `task-0123456789012345678901234567890`, `"hf_dataset_name": "x"`,
		`vllm serve --api-key EMPTY Heron3-32B --port 1`, `["--api-key", "REDACTED", "model.gguf"]`, `--api-key-file keys.txt`,
		`"high_token": 3`, `"multi_token": true`, "ghp_" + strings.Repeat("x", 36), "api_key:\n- name: a", `a basic understanding`,
		`OPENAI_API_KEY=sk-...`, `ANTHROPIC_API_KEY=sk-ant-...`, `HF_TOKEN=hf_***`,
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
