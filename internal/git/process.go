package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// call is one invocation of git, not yet started.
type call struct {
	ctx   context.Context
	verb  string
	args  []string
	env   []string
	dir   string
	input string
}

// locatingVariables would point git away from the repository that it is given.
var locatingVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_NAMESPACE", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
}

func environWithout(unwanted func(name string) bool) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return unwanted(name)
	})
}

// Environ is the environment for a program that finds its repository by its folder, even from within a git hook.
func Environ() []string {
	return environWithout(func(name string) bool { return slices.Contains(locatingVariables, name) })
}

// inClone runs in the user's clone, with the user's configuration.
func (r *Repo) inClone(args ...string) call {
	return call{
		ctx: r.ctx, verb: args[0], args: append([]string{"-C", r.dir}, args...),
		// Git before 2.45 has no switch for lazy fetches, but needs a protocol for one.
		env: append(Environ(), "GIT_NO_REPLACE_OBJECTS=1", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"),
	}
}

// inScratch runs in the scratch repository, with no configuration but ours.
func (r *Repo) inScratch(args ...string) call {
	env := environWithout(func(name string) bool { return strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" })
	options := []string{
		"-c", "core.attributesFile=" + os.DevNull,
		"-c", "core.compression=1",
		"-c", "core.fsync=none",
	}
	return call{
		ctx: r.ctx, verb: args[0], args: append(options, args...), dir: r.scratch,
		env: append(env, "GIT_DIR="+r.scratch, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
			"GIT_ATTR_NOSYSTEM=1", "LC_ALL=C"),
	}
}

// writing hides the clone's objects from a call that makes some. Git would
// otherwise touch each pack that already has one of them.
func (r *Repo) writing(c call) call { return c.withEnv("GIT_OBJECT_DIRECTORY=" + r.madeDir()) }

func (c call) withEnv(entries ...string) call {
	c.env = slices.Concat(c.env, entries)
	return c
}

func (c call) withInput(input string) call {
	c.input = input
	return c
}

func (c call) command(stderr io.Writer) *exec.Cmd {
	cmd := exec.CommandContext(c.ctx, "git", c.args...)
	cmd.Env, cmd.Dir, cmd.Stderr = c.env, c.dir, stderr
	return cmd
}

func (c call) output() (string, error) {
	var stdout, stderr strings.Builder
	cmd := c.command(&stderr)
	cmd.Stdin, cmd.Stdout = strings.NewReader(c.input), &stdout
	if err := cmd.Run(); err != nil {
		return "", c.failure(err, stderr.String())
	}
	return stdout.String(), nil
}

func (c call) run() error {
	_, err := c.output()
	return err
}

// id runs a call that prints one object name.
func (c call) id() (ID, error) {
	out, err := c.output()
	return ParseID(strings.TrimSpace(out)), err
}

func (c call) failure(err error, stderr string) error {
	if c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	if said := strings.TrimSpace(stderr); said != "" {
		err = errors.New(strings.Join(strings.FieldsFunc(said, func(r rune) bool { return r == '\n' }), "; "))
	}
	return fmt.Errorf("git %s: %w", c.verb, err)
}
