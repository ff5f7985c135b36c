#!/bin/sh
# One task of a job array. Its command comes as arguments, so that nothing needs quoting.
exec "$@"
