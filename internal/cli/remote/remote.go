// Package remote is the flags that name a forge and a project, and the network behind them.
package remote

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/forge"
	"dokimi/internal/forge/forges"
	"dokimi/internal/git"
	"dokimi/internal/stream"
)

// Flags are --forge, --forge-url and --project.
func Flags() []urfave.Flag {
	const found = "from the CI, or else from origin"
	return []urfave.Flag{
		&urfave.StringFlag{Name: "forge", DefaultText: found, Usage: "the `KIND` of server: " + forges.Names()},
		&urfave.StringFlag{Name: "forge-url", DefaultText: found, Usage: "the server's web address, as a `URL`"},
		&urfave.StringFlag{Name: "project", DefaultText: found, Usage: "the project, as `OWNER/NAME`"},
	}
}

// NetworkFlags are those that Connect reads.
func NetworkFlags() []urfave.Flag {
	return []urfave.Flag{
		cli.Tuning(cli.DurationFlag("pace", time.Second, "leave `TIME` after a failure and between writes, and three times that between reviews")),
		cli.Tuning(cli.DurationFlag("backoff", time.Minute, "first wait `TIME` after a rate limit that names no time")),
		cli.Tuning(cli.DurationFlag("timeout", 30*time.Second, "give up on a request after `TIME`")),
	}
}

// Find locates the project of the clone in dir.
func Find(call *cli.Call, dir string) (Remote, error) { return Locate(Asked(call, dir), os.Getenv) }

// Asked reads the flags.
func Asked(call *cli.Call, dir string) Query {
	return Query{
		Forge: call.Flags.String("forge"), URL: call.Flags.String("forge-url"), Project: call.Flags.String("project"),
		Origin: originOf(call.Ctx, dir),
	}
}

// Connect returns the way to the server's API. It waits out a rate limit of up to patience.
func (r Remote) Connect(call *cli.Call, patience time.Duration) *forge.HTTP {
	return &forge.HTTP{
		Site: r.Site, Title: r.Forge.Title, Exchange: Exchange(r.Site.Token, call.Duration("timeout")),
		Retrier: forge.Retrier{
			Pause: call.Duration("pace"), Backoff: call.Duration("backoff"), Patience: patience,
			Waiting: func(wait time.Duration, err error) {
				call.Say("%v; trying again in %s", err, wait.Round(time.Millisecond))
			},
		},
	}
}

// Git is a remote of the clone, to be asked with the token if it is on this server.
func (r Remote) Git(name string) git.Remote {
	remote := git.Remote{Name: name, Server: r.Site.URL + "/"}
	if r.Site.Token != "" {
		remote.Authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(r.Site.GitUser+":"+r.Site.Token))
	}
	return remote
}

// Exchange returns a forge.HTTP's way to make a request.
func Exchange(token string, timeout time.Duration) func(context.Context, string, string, []byte) (forge.Response, error) {
	// A redirect would turn a write into a read, or take the token elsewhere.
	client := http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}}
	return func(ctx context.Context, method, url string, body []byte) (forge.Response, error) {
		request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
		if err != nil {
			return forge.Response{}, err
		}
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("User-Agent", "dokimi")
		response, err := client.Do(request)
		if err != nil {
			return forge.Response{}, unanswered(err)
		}
		defer response.Body.Close()
		if body, err = io.ReadAll(io.LimitReader(response.Body, stream.MaxValueSize)); err != nil {
			return forge.Response{}, &forge.Error{Kind: forge.Unsure, Message: err.Error()}
		}
		return forge.Response{Status: response.StatusCode, Header: response.Header.Get, Body: body}, nil
	}
}

// unanswered tells a request that was never sent from one that may be running still.
func unanswered(err error) error {
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	failed, _ := errors.AsType[*net.OpError](err)
	switch {
	case isUntrusted, errors.Is(err, http.ErrSchemeMismatch):
		return &forge.Error{Kind: forge.Refused, Message: err.Error() + "; check the address, and the server's certificate"}
	case failed != nil && failed.Op == "dial":
		return &forge.Error{Kind: forge.Unsure, Message: err.Error() + "; check the address"}
	}
	return &forge.Error{Kind: forge.Unanswered, Message: err.Error()}
}
