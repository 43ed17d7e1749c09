#!/bin/sh
# Runs a new PostgreSQL from the programs in $1, until its input ends, as that does however cobeq
# ends. It then removes its folder. It leads a process group, and its output closes with the server.
(
  "$1/initdb" --no-sync --auth trust --username cobeq --encoding LATIN1 --locale C \
    --wal-segsize 1 data >/dev/null &&
    exec setpriv --pdeathsig TERM "$1/postgres" -D data -h '' -k . -p 5432 -F \
      -c dynamic_shared_memory_type=mmap -c shared_buffers=16MB -c autovacuum=off \
      -c log_min_messages=fatal
) </dev/null &
exec >&-
read -r _
trap '' TERM
kill -s TERM 0
wait
rm -rf -- "$PWD"
