package remote

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/cli"
	"dokimi/internal/forge"
	"dokimi/internal/forge/forges"
)

// Query is what the user and the clone say of a project. Any of it may be empty.
type Query struct {
	Forge, URL, Project string
	// Origin is the address of the clone's remote.
	Origin string
	// SiteOnly says that no Job is needed, and so that one which cannot be read is no error.
	SiteOnly bool
}

// Remote is a project on a forge.
type Remote struct {
	Forge forge.Forge
	Site  forge.Site
	// Job is empty outside a CI of that server.
	Job  forge.Job
	InCI bool
}

// ErrNoProject is for a command that needs Site.Project and finds none.
var ErrNoProject = errors.New("neither the CI nor origin names a project; give --project OWNER/NAME")

// Locate takes what the flags leave open from the CI, or else from origin. A server is never
// guessed to be some forge, since it would then get that forge's token.
func Locate(q Query, getenv func(string) string) (Remote, error) {
	named := webAddress(q.URL)
	switch _, err := forges.Named(q.Forge); {
	case err != nil:
		return Remote{}, cli.Misuse("--forge: %w", err)
	case q.URL != "" && named == "":
		return Remote{}, cli.Misuse("--forge-url must be a web address such as https://git.example.org, not %q", q.URL)
	case q.Project != "" && !projectPath.MatchString(q.Project):
		return Remote{}, cli.Misuse("--project must be OWNER/NAME, not %q", q.Project)
	}
	r, err := inCI(getenv)
	isCIsServer := r.InCI && cmp.Or(q.Forge, r.Forge.Name) == r.Forge.Name && cmp.Or(named, r.Site.URL) == r.Site.URL
	if !isCIsServer {
		r, err = outsideCI(q.Forge, named, q.Origin, getenv)
	} else if q.SiteOnly {
		err = nil
	}
	if err != nil {
		return r, err
	}
	if r.Site.URL == "" && len(r.Forge.Hosts) > 1 {
		return r, cli.Misuse("give --forge-url, the address of the %s server", r.Forge.Title)
	}
	r.Site.URL, r.Site.Named = cmp.Or(r.Site.URL, "https://"+r.Forge.Hosts[0]), named != ""
	r.Site.Project = cmp.Or(q.Project, r.Site.Project)
	r.Site = r.Forge.Access(r.Site, getenv)
	return r, nil
}

// outsideCI leaves the site's URL empty if nothing names a server.
func outsideCI(kind, named, remote string, getenv func(string) string) (r Remote, err error) {
	origin, path := splitOrigin(remote)
	address := cmp.Or(named, origin)
	known, isKnown := forgeAt(address, getenv)
	if kind == "" && address != "" && !isKnown {
		return r, cli.Misuse("it is not known what kind of server %s is; give --forge, as one of %s", address, forges.Names())
	}
	r.Forge, err = forges.Named(cmp.Or(kind, known.Name))
	if named == "" && isKnown && known.Name != r.Forge.Name { // origin is on another forge
		address, path = "", ""
	}
	// The variable says where the token belongs, and has the scheme, port and folder that an SSH remote lacks.
	if preferred := webAddress(getenv(r.Forge.HostVariable)); named == "" && preferred != "" {
		if address != "" && hostOf(address) != hostOf(preferred) {
			return r, cli.Misuse("origin is at %s, but %s names %s; give --forge-url to say which gets the token",
				address, r.Forge.HostVariable, preferred)
		}
		address = preferred
	}
	if folder, isBelow := strings.CutPrefix(address, origin+"/"); isBelow {
		path = strings.TrimPrefix(path, folder+"/")
	}
	r.Site = forge.Site{URL: address, Project: path}
	return r, err
}

func inCI(getenv func(string) string) (Remote, error) {
	for _, f := range forges.All {
		if job, inCI, err := f.ReadJob(getenv); inCI {
			job.Site.URL = webAddress(job.Site.URL)
			return Remote{Forge: f, Site: job.Site, Job: job, InCI: true}, err
		}
	}
	return Remote{}, nil
}

// forgeAt knows the public servers, and those that the user has named in a variable.
func forgeAt(address string, getenv func(string) string) (forge.Forge, bool) {
	host := hostOf(address)
	for _, f := range forges.All {
		if host != "" && (slices.Contains(f.Hosts, host) || host == hostOf(webAddress(getenv(f.HostVariable)))) {
			return f, true
		}
	}
	return forge.Forge{}, false
}

// webAddress returns a host or URL as a URL with no password and no last slash, or "" if it is none.
func webAddress(spelled string) string {
	if !strings.Contains(spelled, "://") {
		spelled = "https://" + spelled
	}
	parsed, err := url.Parse(spelled)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return ""
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host) + strings.TrimRight(parsed.Path, "/")
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

var (
	projectPath = regexp.MustCompile(`^[^/\s?#]+(?:/[^/\s?#]+)+$`)
	scpLike     = regexp.MustCompile(`^([^/:]{2,}):/?([^/].*)$`)
)

// splitOrigin returns a remote's server and path. A folder on this machine has neither.
func splitOrigin(origin string) (server, path string) {
	parsed, err := url.Parse(scpLike.ReplaceAllString(origin, "ssh://$1/$2"))
	if err != nil || parsed.Host == "" {
		return "", ""
	}
	server = cmp.Or(webAddress(parsed.Scheme+"://"+parsed.Host), webAddress(parsed.Hostname()))
	return server, strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git")
}

// originOf is "" outside a clone, and in one with no origin.
func originOf(ctx context.Context, dir string) string {
	address, _ := exec.CommandContext(ctx, "git", "-C", dir, "remote", "get-url", "origin").Output()
	return strings.TrimSpace(string(address))
}
