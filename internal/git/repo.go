// Package git makes every call to the git program.
//
// A Repo reads a clone through a scratch repository that borrows the clone's
// objects. The scratch repository has no remotes, attributes or user
// configuration, so none of those can change a result or trigger a lazy fetch,
// and new objects land there rather than in the clone. Only finding the clone,
// reading its refs and fetching run with the user's configuration.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// ErrMissing says that the clone lacks an object.
var ErrMissing = errors.New("not in the clone")

// ErrNoRoom says that the scratch repository cannot be written.
var ErrNoRoom = errors.New("the temporary folder is full, or cannot be written to")

// ID is the full hexadecimal name of an object.
type ID string

// ParseID accepts a full SHA-1 or SHA-256 and nothing else, so that an ID is
// always safe to hand to git. It returns "" for anything else.
func ParseID[S ~string](s S) ID {
	id := strings.ToLower(string(s))
	if len(id) != 40 && len(id) != 64 || !isHex(id) {
		return ""
	}
	return ID(id)
}

func isHex(s string) bool { return strings.Trim(s, "0123456789abcdef") == "" }

// Short is the first eight digits.
func (id ID) Short() string { return string(id[:min(len(id), 8)]) }

// Repo is an open clone. It is safe for concurrent use.
type Repo struct {
	ctx            context.Context // ends the processes that the Repo starts
	dir, objectDir string
	scratch        string
	format         string
	shallow        bool
	shallowFile    string
	sparseFile     string

	objects, listers, renamers, patchers *pool

	commits      *cache[ID, *Commit]
	mainlines    *cache[ID, []DatedCommit]
	trees        *cache[ID, tree]
	folderIDs    *cache[string, ID]
	blobs        *cache[ID, string]
	present      *cache[ID, bool]
	missingBelow *cache[ID, []string]
	refs         func() (map[string]ID, error)

	readRecentHistory func()
	commitsRead       atomic.Int64
	readingMainline   sync.Mutex
}

// Cache budgets in bytes. They keep a stage's memory flat on any input.
const (
	commitBudget = 24 << 20
	treeBudget   = 12 << 20
	blobBudget   = 56 << 20
)

// Open opens the work tree, bare clone or partial clone at dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{
		ctx: ctx, dir: dir,
		commits:      newCache[ID, *Commit](commitBudget),
		mainlines:    newCache[ID, []DatedCommit](commitBudget),
		trees:        newCache[ID, tree](treeBudget),
		folderIDs:    newCache[string, ID](treeBudget / 4),
		blobs:        newCache[ID, string](blobBudget),
		present:      newCache[ID, bool](treeBudget),
		missingBelow: newCache[ID, []string](treeBudget),
	}
	out, err := r.inClone("rev-parse", "--show-object-format", "--path-format=absolute",
		"--git-path", "objects", "--git-path", "shallow", "--git-path", "info/sparse-checkout").output()
	if err != nil {
		return nil, fmt.Errorf("cannot open the repository %q: %w; name a clone with --repo", dir, err)
	}
	facts := strings.Split(strings.TrimSpace(out), "\n")
	if len(facts) != 4 {
		return nil, fmt.Errorf("unexpected answer from git rev-parse, %q; git 2.39 or later is needed", out)
	}
	r.format, r.objectDir, r.shallowFile, r.sparseFile = facts[0], facts[1], facts[2], facts[3]
	temporary, err := filepath.Abs(os.TempDir()) // since git runs in other folders
	if err != nil {
		return nil, err
	}
	if r.scratch, err = os.MkdirTemp(temporary, "dokimi-git-"); err != nil {
		return nil, noRoom(err)
	}
	differs := func(share int, options ...string) *pool {
		return &pool{share: share, call: r.inScratch(append([]string{"diff-tree", "--stdin", "-r"}, options...)...)}
	}
	r.objects = &pool{share: 8, call: r.inScratch("cat-file", "--batch-command", "--buffer")}
	r.listers = differs(8, "-z")
	r.renamers = differs(1, "-z", "-M", renameLimit, "--name-status", "--diff-filter=R")
	r.patchers = differs(8, "-p", "-M", renameLimit, "--full-index", "--binary")
	r.refs, r.readRecentHistory = sync.OnceValues(r.readRefs), sync.OnceFunc(r.cacheRecentHistory)
	if err := r.borrow(); err != nil {
		return nil, errors.Join(noRoom(err), r.Close())
	}
	return r, nil
}

// borrow makes the scratch directory a repository on top of the clone's objects.
func (r *Repo) borrow() error {
	boundary, err := os.ReadFile(r.shallowFile)
	if r.shallow = !errors.Is(err, os.ErrNotExist); r.shallow && err != nil {
		return err
	}
	files := map[string]string{alternates: listOf(r.objectDir, r.madeDir()), "shallow": string(boundary)}
	return errors.Join(r.layOut(r.scratch, files), os.Mkdir(r.madeDir(), 0o777))
}

// madeDir holds the objects that the Repo makes.
func (r *Repo) madeDir() string { return filepath.Join(r.scratch, "made") }

// alternates is the file of a git directory that lists the folders whose objects it borrows.
const alternates = "objects/info/alternates"

// listOf is the content of alternates.
func listOf(objectDirs ...string) (list string) {
	for _, dir := range objectDirs {
		if strings.ContainsAny(dir, "\"\n") {
			dir = strconv.Quote(dir)
		}
		list += dir + "\n"
	}
	return list
}

// noRoom explains a failure to write in the scratch repository.
func noRoom(err error) error {
	return fmt.Errorf("%w: %w; make room in %s, or set TMPDIR", ErrNoRoom, err, os.TempDir())
}

// layOut writes a git directory with some files, less the empty ones. Unlike git init,
// it costs no process and copies no template.
func (r *Repo) layOut(gitDir string, files map[string]string) (err error) {
	files["HEAD"] = cmp.Or(files["HEAD"], "ref: refs/heads/main\n")
	files["config"] += fmt.Sprintf("[core]\n\tbare = %t\n", gitDir == r.scratch)
	if r.format != "sha1" {
		files["config"] += "\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = " + r.format + "\n"
	}
	for _, dir := range []string{"objects/info", "objects/pack", "refs/heads", "info"} {
		err = cmp.Or(err, os.MkdirAll(filepath.Join(gitDir, dir), 0o777))
	}
	for name, content := range files {
		if content != "" {
			err = cmp.Or(err, os.WriteFile(filepath.Join(gitDir, name), []byte(content), 0o666))
		}
	}
	return err
}

// Close ends the Repo's processes and removes its scratch directory.
func (r *Repo) Close() error {
	for _, processes := range []*pool{r.objects, r.listers, r.renamers, r.patchers} {
		processes.close()
	}
	return os.RemoveAll(r.scratch)
}

// Dirs returns the folders that make up the clone.
func (r *Repo) Dirs() []string {
	gitDir := filepath.Dir(r.objectDir)
	if filepath.Base(gitDir) == ".git" {
		return []string{r.dir, filepath.Dir(gitDir)}
	}
	return []string{r.dir, gitDir}
}

// Shallow reports whether the clone's history is cut off.
func (r *Repo) Shallow() bool { return r.shallow }

// Ref returns what a full ref name such as refs/heads/main points to, or "".
func (r *Repo) Ref(name string) (ID, error) {
	refs, err := r.refs()
	return refs[name], err
}

func (r *Repo) readRefs() (map[string]ID, error) {
	// Naming no property of the objects keeps git from loading them.
	out, err := r.inClone("for-each-ref", "--format=%(objectname) %(refname)").output()
	refs := map[string]ID{}
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		refs[name] = ID(id)
	}
	return refs, err
}

// Resolve returns the commit that a revision such as "main~2" names.
func (r *Repo) Resolve(revision string) (ID, error) {
	id := ParseID(revision)
	if id == "" {
		id, _ = r.inClone("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}").id()
	} else if !r.HasCommit(id) {
		id = ""
	}
	if id == "" {
		return "", cmp.Or(r.ctx.Err(), fmt.Errorf("commit %q is %w", revision, ErrMissing))
	}
	return id, nil
}
