#!/usr/bin/env bash
# One shard of an estate for each task of a Slurm array. The arguments are those of `cobeq estate`:
#
#   sbatch --array=1-20 slurm-array.sh sources -I copybooks --out out
#
# The array must run from 1 without a gap. The sources and OUT must be on a shared file system.
# COBEQ names the program if it is not on the PATH.
#SBATCH --job-name=cobeq
#SBATCH --output=cobeq-%A-%a.log
set -euo pipefail

exec "${COBEQ:-cobeq}" estate "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
  --shard "${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}/$SLURM_ARRAY_TASK_COUNT"
