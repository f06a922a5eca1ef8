package remote

import "dokimi/internal/git"

// Git is a remote of the clone, to be asked with the token if it is on this server.
func (r Remote) Git(name string) git.Remote {
	return git.Remote{Name: name, Server: r.Site.URL + "/", Authorization: r.Site.GitAuthorization()}
}
