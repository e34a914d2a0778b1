#!/usr/bin/env bash
# Grades each submissions/SHEET/ that holds anything, into graded/SHEET/. Arguments go to `covary grade`.
set -u
shopt -s nullglob
cd "$(dirname "$0")/.." || exit 2

mkdir -p graded
summary=graded/summary.md
: > "$summary"
status=0

fail() {
  printf '%s\n\n' "$1" | tee -a "$summary" >&2
  status=1
}

any_lfs_pointer() {
  local file
  for file; do
    [[ -f $file && $file == *.zip ]] && head -c 24 "$file" | grep -aq '^version https://git-lfs' && return
  done
  return 1
}

for submissions in submissions/*; do
  sheet=${submissions#submissions/}
  if [ ! -d "$submissions" ]; then
    fail "\`$submissions\` was not graded. Move it into its sheet's folder, such as \`submissions/hw1/\`."
    continue
  fi
  handed_in=("$submissions"/*)
  [ ${#handed_in[@]} -gt 0 ] || continue
  if any_lfs_pointer "${handed_in[@]}"; then
    fail "\`$submissions\` was not graded. It holds a Git LFS pointer in place of a download: run \`git lfs pull\`."
    continue
  fi
  private=./$sheet/private
  if [ ! -f "$private/key.json" ]; then
    fail "\`$submissions\` was not graded. Run \`covary generate\`, and commit \`$sheet/private/\`."
    continue
  fi
  chmod 700 "$private"  # Git does not keep a folder's mode.

  options=(--out "graded/$sheet")
  [ -f "$private/worksheet.csv" ] && options+=(--worksheet "$private/worksheet.csv")
  [ -e "$private/return-solutions" ] && options+=(--solutions)
  rm -f "graded/$sheet/summary.md"
  # An empty environment keeps the job's tokens from the grader and all that it starts.
  env -i PATH="$PATH" HOME="$HOME" LANG=C.UTF-8 ${LD_LIBRARY_PATH:+"LD_LIBRARY_PATH=$LD_LIBRARY_PATH"} \
    covary grade "./$sheet" "$submissions" "${options[@]}" "$@" ||
    fail "Grading \`$sheet\` ended with status $?. The job's log gives the cause."
  if [ -f "graded/$sheet/summary.md" ]; then
    { cat "graded/$sheet/summary.md" && echo; } >> "$summary"
  fi
done

[ -s "$summary" ] || echo "There are no submissions yet." | tee "$summary"
exit "$status"
