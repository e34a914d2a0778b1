"""What each flag in `grades.csv` means. A flag asks a person to look; it changes no score by itself."""

FLAGS = {
    "held": "Marks were lost that may not be the student's fault, so the score is not final and is not exported.",
    "pending": "A written answer waits for a person, so the score is not final.",
    "copy_evidence": "Several wrong answers are right for one classmate's numbers.",
    "similar_text": "A long passage is nearly the same as a classmate's, and unusual in this class.",
    "similar_code": "A long piece of code is nearly the same as a classmate's, and unusual in this class.",
    "classmates_variant": "The notebook shows a classmate's variant code. It was marked against this student's key.",
    "replaced_variant": "The notebook is from before this student's redraw. It was marked on its own numbers.",
    "other_assignment": "The notebook seems to be for another assignment.",
    "untouched": "No answer was filled in.",
    "edited_givens": "The given data were changed and an answer is off, so nothing was carried from that answer.",
    "not_carried": "Answers follow from each other, but none shows work on the student's own data.",
    "half_carried": "Answers follow from an unexplained one that is far from the truth, and so earned half.",
    "labels_missing": "An answer lacks labels that were asked for. They may be there under the student's own names.",
    "cell_stopped": "A cell hung, crashed or passed a limit. The other cells were run.",
    "unfinished": "The notebook used up its time or attempts before its end. Later answers were not reached.",
    "sandbox_denied": "A cell failed because the sandbox refused it something.",
    "missing_package": "The notebook imports a package that the grading environment lacks.",
    "out_of_order": "A cell uses a variable that a later cell defines.",
    "may_differ_from_otter": "Something ran otherwise than under `otter run`. The feedback page says what.",
    "checks_not_in_place": "From an earlier release: the file was renamed, so its tests ran at the end. Grade again.",
    "identified_by_code": "The variant code decided whose submission this is.",
    "several_attempts": "There was more than one attempt. The latest was graded.",
    "attempt_order_unknown": "No time separates the attempts, so the variant code and the file's name decided.",
    "several_notebooks": "There were other notebooks: scratch, untouched, damaged or for another assignment.",
    "later_file_passed_over": "Something else was handed in after the notebook that was graded.",
    "files_left_out": "A file beside the notebook was too large, a link or unsafely named.",
    "group_submission": "Several people submitted together. Only the variant's owner was graded.",
    "late": "Handed in after the due date or extension.",
    "late_time_unknown": "The platform says late, but gives no time.",
    "time_unknown": "No hand-in time is known, so there is no penalty.",
    "total_overridden": "The marks file sets the total.",
    "changed_since_marked": "An answer has changed since a person marked it, so it waits again.",
    "marks_not_applied": "The marks file has marks for work that was not graded.",
}

# Flags that keep no score back, but may mean that it is wrong.
WORTH_A_LOOK = (
    *("classmates_variant", "replaced_variant", "other_assignment", "untouched", "edited_givens", "not_carried"),
    *("labels_missing", "may_differ_from_otter", "attempt_order_unknown", "later_file_passed_over", "files_left_out"),
    *("group_submission", "late_time_unknown", "marks_not_applied"),
)
