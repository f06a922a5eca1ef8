#!/usr/bin/env bash
# Breaks the code that resolves, drops, gates, credits and concludes, one operator at a
# time, and lists the breaks that the package's own tests do not notice. It needs gremlins.
set -euo pipefail
cd "$(dirname "$0")/.."

# mutate PACKAGE SPARED leaves out the files that only word or lay out what was decided.
mutate() {
	gremlins unleash "./internal/$1" --exclude-files "^($2)\.go$" --timeout-coefficient 20 --output-statuses lc | grep -v '^$'
}

mutate bot/push none
mutate bot/plan 'body|diff|summary|place|plan'
mutate replay/grade 'source|chance|pairs'
mutate sys/stats none
mutate threads/overrides none
mutate report/replay 'words|table|lead|worth|rules|noise|arm|scope|soundness|comments'
