# Never add `pull_request_target` or a secret to this workflow: it runs students' code.
name: Grade

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: grade-${{ github.ref }}
  cancel-in-progress: true

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          lfs: true
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Covary
        run: python -m pip install --quiet -r ci/requirements.txt -- "$(cat ci/source.txt)"
      - name: Grade
        run: bash ci/grade.sh
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: if [ -f graded/summary.md ]; then cat graded/summary.md >> "$GITHUB_STEP_SUMMARY"; fi
      - name: Publish the results and the JUnit reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: graded
          path: graded/
          retention-days: 30
