// Saving one mark loads the page again. What is typed for the others waits in the tab's storage until they are saved.
for (const notice of document.querySelectorAll(".unsaved")) {
  const form = notice.closest("form");
  const { student, question, part, work, score, comment } = form.elements;
  // With the work, so that what was typed about one answer is not offered for another.
  const key = JSON.stringify(["draft", form.action, student.value, question.value, part.value, work.value]);

  form.oninput = () => {
    notice.hidden = [score, comment].every((field) => field.value === field.defaultValue);
    if (notice.hidden) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify([score.value, comment.value]));
  };
  form.onsubmit = () => sessionStorage.removeItem(key);

  const draft = JSON.parse(sessionStorage.getItem(key));
  if (draft) {
    [score.value, comment.value] = draft;
    form.closest("details")?.setAttribute("open", "");
    form.oninput();
  }
}
