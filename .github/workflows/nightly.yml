name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        part: [tests, services-on-kafka, repeats, fuzz]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: tests/services/corpus/go/go.mod
          cache: false
      - run: rustup update stable --no-self-update
      - run: .ci/nightly "$PART"
        env:
          PART: ${{ matrix.part }}
      - uses: actions/upload-artifact@v4
        if: ${{ failure() }}
        with:
          name: failure-${{ matrix.part }}
          path: |
            target/ci/runs
            fuzz/artifacts
          if-no-files-found: ignore

  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo build --release --locked
      - uses: actions/upload-artifact@v4
        with:
          name: ackaudit
          path: target/release/ackaudit

  trials:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: ackaudit
      - name: Run this shard of the catalogue on Apache Kafka
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          chmod +x ackaudit
          ./ackaudit run --target docker --seed "$GITHUB_RUN_ID" --shard "$SHARD" --out runs
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: runs-${{ matrix.shard }}
          path: runs

  report:
    needs: [build, trials]
    # A broken promise fails its shard, and is just what the report should show.
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: ackaudit
      - uses: actions/download-artifact@v4
        with:
          pattern: runs-*
          merge-multiple: true
          path: runs
      - name: Merge the shards
        run: |
          chmod +x ackaudit
          ./ackaudit report runs/* --out report
          ./ackaudit report runs/* --markdown >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: report
