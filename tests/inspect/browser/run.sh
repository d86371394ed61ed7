#!/usr/bin/env bash
# Usage: run.sh FILE
# Runs a file of browser tests. Set $SCREENSHOTS to a folder to keep a picture of each view.
source "$(dirname "$0")/../../../scripts/common.sh"

if ! have nodejs || ! have "${CHROMIUM:-chromium}" || [[ ! -d $root/node_modules/playwright-core ]]; then
    say 'skipped: the browser tests need node, chromium and npm ci'
    exit 77
fi
exec node --test --test-reporter=spec "$1"
