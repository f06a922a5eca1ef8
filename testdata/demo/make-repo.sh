#!/usr/bin/env bash
# Creates the made-up repository that threads.json is about. Names and dates are
# fixed, so the commits always get the SHAs that the recording has.
set -euo pipefail

unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=author GIT_AUTHOR_EMAIL=author@example.invalid
export GIT_COMMITTER_NAME=author GIT_COMMITTER_EMAIL=author@example.invalid

git init --quiet --initial-branch=main --object-format=sha1 "${1:?usage: make-repo.sh DIR}"
cd "$1"

# commit DAY MESSAGE
commit() {
	git add --all
	GIT_AUTHOR_DATE=2024-03-$1T12:00:00Z GIT_COMMITTER_DATE=2024-03-$1T12:00:00Z git commit --quiet --message "$2"
}

# replace FILE OLD NEW
replace() {
	local content
	content=$(<"$1")
	printf '%s\n' "${content/"$2"/$3}" >"$1"
}

cat >AGENTS.md <<'END'
# Review rules
- No `print(`: use the logger
- No `float(`: money is a Decimal
- No `except:`: name the exception
END
cat >cart.py <<'END'
import logging

log = logging.getLogger("cart")
END
cat >pay.py <<'END'
from decimal import Decimal

TIMEOUT = 30
END
commit 01 'Start the shop'

# Pull request 1 is squashed. One comment is fixed and one declined.
git switch --quiet --create totals
cat >>cart.py <<'END'


def total(items):
    print("items", items)
    amount = 0
    for item in items:
        amount += item.price * item.count
    return amount


def is_empty(items):
    return not items


def shipping(items):
    if total(items) >= 50:
        return 0
    return 5
END
commit 02 'Add totals and shipping'
replace cart.py 'print("items", items)' 'log.debug("items %s", items)'
commit 03 'Log the items'
git switch --quiet main
git merge --quiet --squash totals >/dev/null
commit 04 'Add totals and shipping (#1)'

# In pull request 2, a merge of main undoes one of two fixes.
git switch --quiet --create refunds
replace pay.py 'TIMEOUT = 30' 'TIMEOUT = 300  # TODO tune'
cat >>pay.py <<'END'


def charge(gateway, order):
    return gateway.send(order.id, order.amount, TIMEOUT)


def refund(gateway, order, text):
    amount = float(text)
    return gateway.send(order.id, -amount, TIMEOUT)
END
commit 05 'Add refunds'
replace pay.py 'TIMEOUT = 300  # TODO tune' 'TIMEOUT = 60'
replace pay.py 'float(text)' 'Decimal(text)'
commit 06 'Apply the suggestions'
git switch --quiet main
echo '# Shop' >README.md
commit 07 'Add a README'
git switch --quiet refunds
git merge --quiet --no-commit main 2>/dev/null
replace pay.py 'TIMEOUT = 60' 'TIMEOUT = 300  # TODO tune'
commit 08 'Merge main'
git switch --quiet main
git merge --quiet --no-ff --no-commit refunds 2>/dev/null
commit 09 'Merge pull request #2'

# Pull request 3 was force-pushed: only its last version is here.
git switch --quiet --create stock
cat >stock.py <<'END'
def in_stock(shelf, name):
    """Tell whether the shelf has an article."""
    try:
        return shelf[name] > 0
    except KeyError:
        return False
END
commit 11 'Check the stock'
git switch --quiet main
git merge --quiet --no-ff --no-commit stock 2>/dev/null
commit 12 'Merge pull request #3'
