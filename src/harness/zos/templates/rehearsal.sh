#!/bin/sh
# Does the steps of the two jobs under GnuCOBOL, and leaves RESULTS.bin beside this script.
set -eu
cd "$(dirname "$0")"
kit=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export LC_ALL=C TZ=UTC COB_FILE_PATH="$work"

build() {
  source=$1
  shift
  cobc -c -O0 -w -ffold-call=UPPER -o "$source.o" "$@" "$kit/$source.cbl"
}
{{builds}}
cobc -x -o driver ./*.o

# Each ddname is a file of that name here, whatever the environment says.
step() {
  env {{ddnames}} ./driver "$@" </dev/null
}

# As a RUN step and the NOTE steps behind it.
round() {
  code=0
  step "$1" >displayed 2>errors || code=$?
  fold -b -w 120 displayed | sed 's/^/ /' | dd conv=block cbs=121 2>/dev/null >>CQLOG
  if grep -aq '^COBEQ: ' displayed; then
    cat displayed >&2
    exit 2
  elif grep -aq '^CEE3250C' displayed; then
    step NOTE ABEND
  elif grep -aq 'error: .*status = ' errors; then
    step NOTE ABEND
    step NOTE U4038
  elif grep -aq 'error: \|signal' errors; then
    cat errors >&2
    step NOTE ABEND
  else
    step NOTE STOP
    step NOTE "RC=$code"
  fi
}

cp "$kit/FIXTURES.bin" CQFIXT
step START
left={{rounds}}
while [ "$left" -gt 0 ]; do
  round RUN
  left=$((left - 1))
done
round CLOSE
until step COLLECT; do
  [ $? -eq 4 ] || exit 2
  round RUN
  round CLOSE
done
cp CQRESULT "$kit/RESULTS.bin"
