#!/bin/sh
# A clang that the system seems to kill whenever it compiles an answer marked UNLUCKY.
if grep -qs UNLUCKY kernel.cu; then
  echo "clang: error: unable to execute command: Killed"
  exit 1
fi
exec @clang@ "$@"
