package preview

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

type fakeSite map[string]string

func (s fakeSite) ReadFile(name string) ([]byte, error) {
	if name == "broken.html" {
		return nil, errors.New("no <b> here")
	}
	if text, ok := s[name]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func TestAnswers(t *testing.T) {
	var server Server
	server.Show(fakeSite{"models/index.html": "Models", "404.html": "Missing"}, "", "")
	for path, want := range map[string]struct {
		status int
		texts  []string
	}{
		"/models/":     {http.StatusOK, []string{"Models", scriptPath}},
		"/models":      {http.StatusFound, []string{`"/models/"`}},
		"/none":        {http.StatusNotFound, []string{"Missing", scriptPath}},
		"/broken.html": {http.StatusInternalServerError, []string{"no &lt;b&gt; here", scriptPath}},
	} {
		w := httptest.NewRecorder()
		server.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost"+path, nil))
		for _, text := range want.texts {
			if w.Code != want.status || !strings.Contains(w.Body.String(), text) {
				t.Errorf("%s gives %d and %q, want %d and %q", path, w.Code, w.Body, want.status, text)
			}
		}
	}
}
