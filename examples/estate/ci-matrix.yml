# An estate in four shards, as a GitHub Actions workflow. The runners have cobeq and GnuCOBOL.
name: estate
on: workflow_dispatch

jobs:
  shard:
    runs-on: self-hosted
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: >
          cobeq estate sources -I copybooks --out out
          --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: out
          include-hidden-files: true

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: out
          merge-multiple: true
      # Skips what the shards have done, does what a lost one has not, and reports.
      - run: cobeq estate sources -I copybooks --out out
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: estate
          path: out
