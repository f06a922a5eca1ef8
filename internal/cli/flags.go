package cli

import (
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"dokimi/internal/sys/shell"
)

// Tuning keeps a flag out of --help, as Hidden does. --help-all lists it.
func Tuning(flag cli.Flag) cli.Flag {
	reflect.ValueOf(flag).Elem().FieldByName("Hidden").SetBool(true) // each type of flag has its own
	return flag
}

// JobsFlag defaults to more jobs than processors, since a job often waits for
// git, and to few enough to bound memory on a large machine.
func JobsFlag() cli.Flag {
	flag := CountFlag("jobs", min(4*runtime.GOMAXPROCS(0), 12), 1, "do `N` things at once")
	flag.DefaultText = "4 for each processor, up to 12"
	return Tuning(flag)
}

// CountFlag is a whole number of at least least.
func CountFlag(name string, value, least int, usage string) *cli.IntFlag {
	return &cli.IntFlag{Name: name, Value: value, Usage: usage, Action: func(_ *cli.Context, n int) error {
		if n < least {
			return Misuse("--%s must be %d or more, not %d", name, least, n)
		}
		return nil
	}}
}

// DurationFlag is a time such as 90s or 10m. A bare number is in seconds.
func DurationFlag(name string, value time.Duration, usage string) cli.Flag {
	return &cli.GenericFlag{Name: name, Value: (*seconds)(&value), Usage: usage}
}

// Duration returns the value of a DurationFlag.
func (c *Call) Duration(flag string) time.Duration {
	return time.Duration(*c.Flags.Generic(flag).(*seconds))
}

type seconds time.Duration

func (s *seconds) String() string { return time.Duration(*s).String() }

func (s *seconds) Set(value string) error {
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		value += "s"
	}
	parsed, err := time.ParseDuration(value)
	if err != nil || parsed <= 0 {
		return errors.New("expected a time above 0, such as 90s or 10m")
	}
	*s = seconds(parsed)
	return nil
}

// Required returns the value of a flag that must be given.
func (c *Call) Required(flag string) (string, error) {
	if value := c.Flags.String(flag); value != "" {
		return value, nil
	}
	return "", Misuse("--%s is required", flag)
}

// Jobs returns the value of --jobs.
func (c *Call) Jobs() int { return c.Flags.Int("jobs") }

// Choice returns a flag's value, which must be one of allowed.
func (c *Call) Choice(flag string, allowed ...string) (string, error) {
	value := c.Flags.String(flag)
	if !slices.Contains(allowed, value) {
		return "", Misuse("--%s must be one of %s, not %q", flag, strings.Join(allowed, ", "), value)
	}
	return value, nil
}

// List returns the values of a flag that may be repeated, and may hold commas between values.
func (c *Call) List(flag string) []string {
	var values []string
	for _, joined := range c.Flags.StringSlice(flag) {
		values = append(values, strings.Split(joined, ",")...)
	}
	return values
}

// PassEnvFlag is --pass-env, for the commands that run a judge or a reviewer.
func PassEnvFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Name: "pass-env", Hidden: true,
		Usage: "hand on the variable `NAME`, though it is withheld, as GH_TOKEN is; may be repeated",
	}
}

// MeterFlags limit what a judge or a reviewer may spend.
func MeterFlags() []cli.Flag {
	return []cli.Flag{
		&cli.Float64Flag{
			Name: "max-cost", DefaultText: "no limit",
			Usage: "start no more calls once this run has spent `USD`; the same command goes on",
			Action: func(_ *cli.Context, limit float64) error {
				if limit >= 0 {
					return nil
				}
				return Misuse("--max-cost must be 0 or more, in dollars")
			},
		},
		&cli.StringFlag{
			Name: "ledger", Hidden: true, EnvVars: []string{"DOKIMI_LEDGER"},
			Usage: "note each cost in `FILE`, so that several stages share one --max-cost",
		},
	}
}

// Meter returns the meter that MeterFlags describe.
func (c *Call) Meter() *shell.Meter {
	meter := &shell.Meter{Ledger: c.Flags.String("ledger")}
	if c.Flags.IsSet("max-cost") {
		meter.Limit = new(c.Flags.Float64("max-cost"))
	}
	return meter
}
