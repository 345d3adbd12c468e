// Package preview serves a site from memory on loopback, and tells open pages
// when there is a newer one, or why there is none.
package preview

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/samber/lo"
)

// The preview's own addresses. No page of a site starts with an underscore.
const (
	scriptPath = "/_preview/live.js"
	statePath  = "/_preview/state"
)

//go:embed live.js
var liveScript []byte

// notice stands for a page that is not there. It takes a heading and a cause.
const notice = `<!doctype html><html lang="en"><meta charset="utf-8"><title>%s</title><h1>%[1]s</h1><pre>%s</pre></html>`

// A Site gives its files by their paths, or fs.ErrNotExist.
type Site interface {
	ReadFile(name string) ([]byte, error)
}

// A state is what open pages ask for.
type state struct {
	// Build differs for each site, also across restarts.
	Build   string `json:"build"`
	Problem string `json:"problem"`
	// Losses says which runs are missing from the site.
	Losses string `json:"losses"`
	// Stale says that the site is older than the archive.
	Stale bool `json:"stale"`
	site  Site
}

// A Server is the handler of a preview. Its zero value has no site yet.
type Server struct{ state atomic.Pointer[state] }

// Show serves a site from now on, with the archive's errors and the site's losses
// laid over its pages. A nil site keeps the last one, with its losses. Calls must
// not overlap.
func (s *Server) Show(site Site, problem, losses string) {
	next := lo.FromPtr(s.state.Load())
	next.Problem, next.Stale = problem, site == nil && next.site != nil
	if site != nil {
		next.Build, next.site, next.Losses = rand.Text(), site, losses
	}
	s.state.Store(&next)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch st := lo.FromPtr(s.state.Load()); {
	case !isLoopback(r.Host):
		// Otherwise any website could read the preview, by pointing its own name here.
		http.Error(w, "The preview answers only as localhost or 127.0.0.1.", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "The preview is read-only.", http.StatusMethodNotAllowed)
	case r.URL.Path == scriptPath:
		http.ServeContent(w, r, scriptPath, time.Time{}, bytes.NewReader(liveScript))
	case r.URL.Path == statePath:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(st) // The page has gone, and needs no answer.
	case st.site == nil:
		st.servePage(w, http.StatusServiceUnavailable, fmt.Appendf(nil, notice, "No site yet", ""))
	default:
		st.serveFile(w, r)
	}
}

func isLoopback(hostport string) bool {
	host := (&url.URL{Host: hostport}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// serveFile answers as GitHub Pages does.
func (st state) serveFile(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(path.Clean("/"+r.URL.Path), "/")
	if strings.HasSuffix(r.URL.Path, "/") || name == "" {
		name = path.Join(name, "index.html")
	}
	switch data, err := st.site.ReadFile(name); {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := st.site.ReadFile(name + "/index.html"); err == nil {
			http.Redirect(w, r, (&url.URL{Path: "/" + name + "/"}).EscapedPath(), http.StatusFound)
			return
		}
		page, _ := st.site.ReadFile("404.html") // Without one the page is empty.
		st.servePage(w, http.StatusNotFound, page)
	case err != nil:
		st.servePage(w, http.StatusInternalServerError, fmt.Appendf(nil, notice, "Page not built", html.EscapeString(err.Error())))
	case path.Ext(name) == ".html":
		st.servePage(w, http.StatusOK, data)
	default:
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	}
}

// servePage adds the live script, and lets the page's Content-Security-Policy,
// which comes before any text from the archive, allow that and no more.
func (st state) servePage(w http.ResponseWriter, status int, page []byte) {
	if policy := bytes.Index(page, []byte(`http-equiv="Content-Security-Policy"`)); policy >= 0 {
		rest := bytes.Replace(page[policy:], []byte("script-src "), []byte("connect-src 'self';script-src 'self' "), 1)
		page = slices.Concat(page[:policy], rest)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprintf(w, "%s<script src=%q data-build=%q data-state=%q></script>\n", page, scriptPath, st.Build, statePath)
}
