#!/bin/sh
# Status 2 sends what the check printed to the model.
"$PROJECT_DIR/scripts/check" >&2 || exit 2
